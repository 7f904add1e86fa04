const text = () => import("./pages/Text.jsx");

export const routes = [
  { path: "/", kind: "home", load: () => import("./pages/Home.jsx") },
  { path: "/categories/:slug", kind: "category", load: () => import("./pages/Category.jsx") },
  { path: "/products/:slug", kind: "product", load: () => import("./pages/Product.jsx") },
  { path: "/journal", kind: "list", load: () => import("./pages/Journal.jsx") },
  { path: "/journal/:slug", kind: "post", load: () => import("./pages/Post.jsx") },
  { path: "/about", kind: "page", title: "About us", load: text },
  { path: "/delivery", kind: "page", title: "Delivery", load: text },
  { path: "/returns", kind: "page", title: "Returns", load: text },
  { path: "/contact", kind: "page", title: "Contact", load: text },
  { path: "/privacy", kind: "page", title: "Privacy", load: text },
  { path: "*", load: () => import("./pages/NotFound.jsx") },
];
