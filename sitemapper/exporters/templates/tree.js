const WHY = {
  config: "the parents table puts it here",
  up: "its Up link names this parent",
  breadcrumb: "breadcrumbs put it here",
  nesting: "lists nest it under this parent",
  backlink: "it names this parent, as its siblings do",
  listing: "its parent lists it",
  folder: "its address is in this folder",
  link: "its parent links to it",
};

const trail = [];
const nodes = data.nodes.map(([level, url, title, state, why]) => {
  const node = { url, title, state, why, parent: trail[level - 1], children: [], pages: state === "broken" || state === "unverified" ? 0 : 1 };
  node.parent?.children.push(node);
  trail[level] = node;
  return node;
});
for (const node of nodes.slice(1).reverse()) node.parent.pages += node.pages;

function label(node) {
  const title = WHY[node.why] ? `${node.url}: ${WHY[node.why]}` : node.url;
  return element("span", { title }, link(node.url, node.title || node.url), " ", mark(node.state));
}

function branch(node) {
  if (!node.children.length) return element("li", {}, label(node));
  const list = element("ul");
  const summary = element("summary", {}, label(node), soft(node.pages.toLocaleString("en")));
  const details = element("details", {}, summary, list);
  details.unfold = () => list.firstChild || fill(list, node.children, branch);
  details.ontoggle = () => details.open && details.unfold();
  return element("li", {}, details);
}

function unfold(details) {
  details.unfold();
  details.open = true;
}
const closed = () => [...$("#tree").querySelectorAll("details:not([open])")].filter((each) => !each.parentNode.closest("details:not([open])"));
$("#tree").append(branch(nodes[0]));
closed().forEach(unfold);
$("#expand").onclick = () => closed().forEach(unfold);
$("#collapse").onclick = () => $("#tree").querySelectorAll("details details").forEach((each) => (each.open = false));

$("#tree").onkeydown = (event) => {
  const row = event.target.closest("summary, li > span");
  if (!row || !event.key.startsWith("Arrow") || event.altKey) return;
  event.preventDefault();
  const details = row.matches("summary") ? row.parentNode : null;
  const focus = (target) => (target?.matches("summary") ? target : target?.querySelector("a"))?.focus();
  if (event.key === "ArrowRight" && details && !details.open) return unfold(details);
  if (event.key === "ArrowLeft" && details?.open) return (details.open = false);
  if (event.key === "ArrowLeft") return focus(row.closest("ul").previousSibling?.closest?.("summary"));
  const rows = [...$("#tree").querySelectorAll("summary, li > span:has(a)")];
  const shown = rows.filter((each) => !each.closest("li").closest("details:not([open])"));
  focus(shown[shown.indexOf(row) + (event.key === "ArrowUp" ? -1 : 1)]);
};

function result(node) {
  const above = [];
  for (let each = node.parent; each?.parent; each = each.parent) above.unshift(each.title || each.url);
  return element("li", {}, label(node), element("div", { className: "soft" }, [...above, node.url].join(" › ")));
}

$("#search").oninput = () => {
  const words = $("#search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text) => words.every((word) => text.includes(word));
  const found = words.length ? nodes.filter((node) => has(`${node.title} ${node.url}`.toLowerCase())) : [];
  // Pages that have the words in their title come first, the shortest titles foremost.
  const rank = (node) => (has(node.title.toLowerCase()) ? node.title.length : 1000);
  $("#tree").hidden = words.length > 0;
  $("#results").hidden = !words.length;
  $("#found").textContent = words.length ? `${counted(found.length, "page")} found` : "";
  $("#results").replaceChildren();
  fill($("#results"), found.sort((one, other) => rank(one) - rank(other)), result);
};
document.onkeydown = (event) => {
  if (event.key === "/" && event.target !== $("#search")) {
    event.preventDefault();
    $("#search").focus();
  }
};
