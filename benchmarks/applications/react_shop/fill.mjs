// Write the shop's JSON files and broken.txt, and print the listing.
import { between, pairs, pick, prose, row, slug, write, writeBroken } from "./npm_common.mjs";
import { routes } from "./src/routes.js";

const BROKEN = { route: "/careers", product: "/products/copper-jam-pan", paged: "/guides/tool-care" };
const FINISHES = ["Classic", "Compact", "Heritage", "Everyday", "Nordic", "Rustic", "Studio", "Coastal"];
const RANGES = {
  Kitchen: pairs(FINISHES, "kettle ladle whisk skillet colander teapot grater sieve jug apron mortar".split(" ")),
  Garden: pairs(FINISHES, ["trowel", "rake", "planter", "dibber"]),
  Stationery: pairs(FINISHES, ["notebook", "pencil", "ruler"]),
  Lighting: pairs(FINISHES, ["lantern", "sconce"]),
};
const TOPICS = pairs(
  ["Choosing", "Mending", "Cleaning", "Storing"],
  ["linen", "cast iron", "oak", "enamel", "wool", "brass", "stoneware", "leather"],
);
const POSTS_PER_BATCH = 6;

const text = prose(
  ["Our workshop", "A family firm", "The maker", "A small mill", "Each apprentice", "The foundry"],
  ["shapes", "checks", "finishes", "packs", "oils", "repairs"],
  ["every piece", "the handles", "each batch", "the seams", "the first samples", "older models"],
  ["by hand", "before winter", "in the old boathouse", "twice a year", "with local materials", "to order"],
);
const paragraphs = (count) => Array.from({ length: count }, () => text(between(3, 5)));
const data = (name, content) => write(`public/data/${name}.json`, content);
const route = (kind, name) => routes.find((r) => r.kind === kind).path.replace(":slug", name);

const cards = [];
for (const [label, names] of Object.entries(RANGES)) {
  const category = { to: route("category", slug(label)), label };
  const products = names.map((name, i) => ({ id: cards.length + i + 1, slug: slug(name), name, price: between(4, 90) + 0.5 }));
  cards.push(...products);
  for (const product of products) {
    data(`products/${product.slug}`, { ...product, category, paragraphs: paragraphs(2) });
    row(route("product", product.slug), category.to, "product");
  }
  if (label === "Garden") products[18].guide = BROKEN.paged;
  data(`categories/${slug(label)}`, { name: label, products });
  row(category.to, "/", "category");
}
data("categories", Object.keys(RANGES).map((name) => ({ name, slug: slug(name) })));
data("home", { paragraphs: paragraphs(1), featured: cards.slice(0, 4) });

const posts = TOPICS.map((title) => ({ title, slug: slug(title), summary: text(1) }));
for (const post of posts) {
  const product = pick(cards);
  const link = post === posts.at(-1)
    ? { to: BROKEN.product, label: "Copper jam pan" }
    : { to: route("product", product.slug), label: product.name };
  data(`posts/${post.slug}`, { ...post, paragraphs: paragraphs(4), link });
  row(route("post", post.slug), route("list"), "post");
}
for (let page = 1; posts.length; page++) {
  data(`journal/${page}`, { posts: posts.splice(0, POSTS_PER_BATCH), next: posts.length ? page + 1 : null });
}

for (const { path, kind, title } of routes.filter((r) => r.kind && !r.path.includes(":"))) {
  const link = path === "/about" ? { to: BROKEN.route, label: "Work with us" } : undefined;
  if (kind === "page") data(`pages${path}`, { title, paragraphs: paragraphs(3), link });
  row(path, path === "/" ? "" : "/", kind);
}
write("public/api/basket/add", { ok: true });
writeBroken(Object.values(BROKEN));
