const Eintrag = () => import("./views/Eintrag.vue");
const text = (path, title) => ({
  path,
  component: Eintrag,
  props: { source: `seiten${path}` },
  meta: { kind: "page", title },
});
const detail = (list, kind) => ({
  path: `/${list}/:slug`,
  component: Eintrag,
  props: ({ params }) => ({ source: `${list}/${params.slug}` }),
  meta: { kind },
});

export const routes = [
  { path: "/", redirect: { name: "start" } },
  { path: "/start", name: "start", component: () => import("./views/Start.vue"), meta: { kind: "home-duplicate", title: "Willkommen" } },
  { path: "/betriebe", component: () => import("./views/Betriebe.vue"), meta: { kind: "list", title: "Betriebe" } },
  detail("betriebe", "business"),
  { path: "/termine", component: () => import("./views/Termine.vue"), meta: { kind: "list", title: "Termine" } },
  detail("termine", "event"),
  text("/ueber-uns", "Über uns"),
  text("/impressum", "Impressum"),
  text("/datenschutz", "Datenschutz"),
  { path: "/firmen", redirect: "/betriebe", meta: { kind: "redirect" } },
  { path: "/:pathMatch(.*)*", component: () => import("./views/Fehler.vue") },
];
