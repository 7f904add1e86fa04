// The map, as branches that are drawn when they are opened.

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
// One press opens branches until it has drawn this many rows.
const MAX_NEW_ROWS = 250;

/** "link" is also the reason for a parent that was only the likeliest. */
function whyHere({ why, url, parent }) {
  const isLinked = () => fromRanges(url.sources).some((number) => urls[number] === parent.url);
  return why !== "link" || isLinked() ? WHY[why] : "";
}

function problemMarks(node, className) {
  const all = className === "own" && node.parent ? node.url.problems : node.problems;
  const rows = [...all].filter((row) => !(row.isEverywhere && node.parent));
  const counts = ["error", "warning"].map((severity) => [severity, countOf(rows, severity)]);
  const marks = counts.map(([severity, count]) => count && mark(severity, counted(count, severity)));
  return marks.some(Boolean) && element("span", { className }, ...marks);
}

function drawNode(node) {
  const link = jump({ page: node.url.address }, nameOf(node.url));
  link.title = [decoded(node.url.address), whyHere(node)].filter(Boolean).join(": ");
  const row = element("div", { className: "node" }, link, mark(node.state));
  const item = element("li", {}, row);
  if (!node.children.length) {
    row.append(problemMarks(node, "own") || "");
    return item;
  }
  const toggle = element("button", { ariaLabel: `Pages under ${nameOf(node.url)}`, ariaExpanded: "false" });
  const marks = [problemMarks(node, "within"), problemMarks(node, "own")];
  row.prepend(toggle);
  row.append(soft(counted(pageCounts[node.place], "page")), ...marks.filter(Boolean));
  item.isOpen = () => toggle.ariaExpanded === "true";
  item.setOpen = (isOpen) => {
    if (isOpen && item.lastChild === row) item.append(fill(element("ul"), node.children, drawNode));
    if (item.lastChild !== row) item.lastChild.hidden = !isOpen;
    toggle.ariaExpanded = String(isOpen);
  };
  toggle.onclick = () => item.setOpen(!item.isOpen());
  return item;
}

const shownItems = () => [...$("#tree").querySelectorAll("li")].filter((item) => !item.closest("[hidden]"));
const focusItem = (item) => item?.querySelector("a, .more > button")?.focus();

function openLevel() {
  const closed = shownItems().filter((item) => item.setOpen && !item.isOpen());
  for (let rows = 0; closed.length && rows < MAX_NEW_ROWS;) {
    const item = closed.shift();
    item.setOpen(true);
    rows += item.lastChild.children.length;
  }
  $("#opened").textContent = closed.length ? `Press again for ${grouped(closed.length)} more.` : "";
}

/** Open the branches above a node, mark its row, and return that. */
function showInMap(node) {
  let item = $("#tree").firstChild;
  for (const step of [...ancestors(node), node].slice(1)) {
    item.setOpen(true);
    item = item.lastChild.reach(step.parent.children.indexOf(step));
  }
  $("#tree [aria-current]")?.removeAttribute("aria-current");
  item.firstChild.setAttribute("aria-current", "true");
  return item.firstChild;
}

$("#tree").append(drawNode(nodes[0]));
openLevel();
$("#expand").onclick = openLevel;
$("#collapse").onclick = () => {
  $("#tree")
    .querySelectorAll("li li")
    .forEach((item) => item.setOpen?.(false));
  $("#opened").textContent = "";
};

$("#tree").onkeydown = (event) => {
  if (!event.key.startsWith("Arrow") || event.altKey) return;
  event.preventDefault();
  const item = event.target.closest("li");
  if (event.key === "ArrowRight" && item.setOpen && !item.isOpen()) return item.setOpen(true);
  if (event.key === "ArrowLeft" && item.isOpen?.()) return item.setOpen(false);
  if (event.key === "ArrowLeft") return focusItem(item.parentNode.closest("#tree li"));
  const shown = shownItems();
  const next = shown[shown.indexOf(item) + (event.key === "ArrowUp" ? -1 : 1)];
  if (next?.matches(".more")) next.firstChild.click();
  else focusItem(next);
};
