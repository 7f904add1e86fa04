import ElementPlus from "element-plus";
import "element-plus/dist/index.css";
import de from "element-plus/es/locale/lang/de";
import { createApp } from "vue";
import { createRouter, createWebHashHistory } from "vue-router";
import App from "./App.vue";
import { routes } from "./routes.js";
import { setTitle } from "./shared.js";

const router = createRouter({ history: createWebHashHistory(), routes });
router.afterEach(({ meta }) => meta.title && setTitle(meta.title));
createApp(App).use(router).use(ElementPlus, { locale: de }).mount("#app");
