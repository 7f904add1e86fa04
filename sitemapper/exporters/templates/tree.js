const WHY = {
  config: "the parents table puts it here",
  up: "its markup names this parent",
  breadcrumb: "breadcrumbs put it here",
  menu: "it is in the main menu",
  archive: "archives of its type stand together here",
  nesting: "lists nest it under this parent",
  backlink: "it names this parent, as its siblings do",
  listing: "its parent lists it",
  folder: "its address is in this folder",
  link: "its parent links to it",
};

const trail = [];
// By the number of their address.
const nodeAt = new Map();
const nodes = data.nodes.map(([level, number, title, state, why]) => {
  const node = { number, title, state, why, parent: trail[level - 1], children: [], pages: state === "broken" || state === "unverified" ? 0 : 1 };
  node.parent?.children.push(node);
  trail[level] = node;
  nodeAt.set(number, node);
  return node;
});
for (const node of nodes.slice(1).reverse()) node.parent.pages += node.pages;

const ancestors = (node) => (node?.parent ? [...ancestors(node.parent), node.parent] : []);
const nameOf = (number) => nodeAt.get(number)?.title || data.pages[number]?.[0] || decoded(data.addresses[number]);

function label(node) {
  const address = data.addresses[node.number];
  const title = WHY[node.why] ? `${address}: ${WHY[node.why]}` : address;
  return element("span", { title, tabIndex: -1 }, pageLink(node.number, nameOf(node.number)), " ", mark(node.state));
}

function branch(node) {
  if (!node.children.length) return element("li", {}, label(node));
  const details = folded(label(node), false, () => fill(element("ul"), node.children, branch));
  details.firstChild.className = "";
  details.firstChild.append(soft(node.pages.toLocaleString("en")));
  return element("li", {}, details);
}

const focusRow = (row) => (row?.matches("summary") ? row : (row?.querySelector("a") ?? row))?.focus();

function showInMap(node) {
  let item = $("#tree").firstChild;
  for (const step of [...ancestors(node), node].slice(1)) {
    item.firstChild.unfold();
    item = item.firstChild.lastChild.reach(step.parent.children.indexOf(step));
  }
  const row = item.querySelector("summary, span");
  $("#tree [aria-current]")?.removeAttribute("aria-current");
  row.setAttribute("aria-current", "true");
  return row;
}

const isShown = (part) => !part.closest("li").closest("details:not([open])");
const openLevel = () => [...$("#tree").querySelectorAll("details:not([open])")].filter(isShown).forEach((each) => each.unfold());
$("#tree").append(branch(nodes[0]));
openLevel();
$("#expand").onclick = openLevel;
$("#collapse").onclick = () => $("#tree").querySelectorAll("details details").forEach((each) => (each.open = false));

$("#tree").onkeydown = (event) => {
  const ROW = "summary, li > span, li > button";
  const row = event.target.closest(ROW);
  if (!row || !event.key.startsWith("Arrow") || event.altKey) return;
  event.preventDefault();
  const details = row.matches("summary") ? row.parentNode : null;
  if (event.key === "ArrowRight" && details && !details.open) return details.unfold();
  if (event.key === "ArrowLeft" && details?.open) return (details.open = false);
  if (event.key === "ArrowLeft") return focusRow(row.closest("ul").previousSibling?.closest?.("summary"));
  const shown = [...$("#tree").querySelectorAll(ROW)].filter(isShown);
  const next = shown[shown.indexOf(row) + (event.key === "ArrowUp" ? -1 : 1)];
  if (next?.matches("button") && event.key !== "ArrowUp") next.click();
  else focusRow(next);
};
