"use strict";
// Text from crawled pages only ever becomes text nodes, and only web and file addresses become links.
const data = JSON.parse(document.getElementById("data").textContent);
const $ = (selector) => document.querySelector(selector);
const BATCH = 200;
const WHY = {
  up: "its Up link names this parent",
  breadcrumb: "breadcrumbs put it here",
  nesting: "lists nest it under this parent",
  listing: "its parent lists it",
  folder: "its address is in this folder",
  link: "its parent links to it",
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}
const soft = (text) => element("span", { className: "soft" }, text);
const mark = (state) => state && element("span", { className: `mark ${state}` }, state);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function link(address, text = address) {
  const href = address.startsWith("/") ? data.root + address.slice(1) : address;
  return /^(https?|ftp|file):/.test(href) ? element("a", { href, rel: "noreferrer" }, text) : text;
}

function fill(list, rows, draw, from = 0) {
  list.append(...rows.slice(from, from + BATCH).map(draw));
  const left = rows.length - from - BATCH;
  if (left <= 0) return;
  const more = element("li", {}, element("button", {}, `Show more (${left.toLocaleString("en")} left)`));
  more.firstChild.onclick = () => {
    const last = more.previousSibling;
    more.remove();
    fill(list, rows, draw, from + BATCH);
    last.nextSibling.querySelector("a, summary")?.focus();
  };
  list.append(more);
}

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

function uses(row) {
  const list = element("ul");
  const details = element("details", {}, element("summary", { className: "soft" }, counted(row.count, "use")), list);
  const use = ([page, file, line, text]) =>
    element("li", {}, link(page, file || page), soft(`${line && !file ? ` line ${line}` : ""}${text ? ` “${text}”` : ""}`));
  const draw = () => {
    if (list.firstChild) return;
    list.append(...row.uses.map(use));
    if (row.count > row.uses.length) list.append(element("li", {}, soft(`and ${row.count - row.uses.length} more`)));
  };
  details.ontoggle = draw;
  details.open = row.count <= 3;
  if (details.open) draw();
  return details;
}

for (const [name, lead] of Object.entries({ problems: "Did you mean ", redirects: "Now at ", orphans: "", scripted: "", lacking: "" })) {
  const draw = (row) =>
    element(
      "li", {}, mark(row.verdict), " ", link(row.url), " ", soft(row.why),
      row.other && element("div", { className: "soft" }, lead, link(row.other)),
      row.count && uses(row),
    );
  if (data[name].length) fill($(`#${name} ul`), data[name], draw);
}
