"use strict";
// Text from crawled pages only ever becomes text nodes, and only web and file addresses become links.
const data = JSON.parse(document.getElementById("data").textContent);
const $ = (selector) => document.querySelector(selector);
const BATCH = 200;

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

for (const [name, rows] of Object.entries(data.lists)) {
  const lead = name === "redirects" ? "Now at " : "Did you mean ";
  const draw = (row) =>
    element(
      "li", {}, mark(row.verdict), " ", link(row.url), " ", soft(row.why),
      row.other && element("div", { className: "soft" }, lead, link(row.other)),
      row.count && uses(row),
    );
  if (rows.length) fill($(`#${name} ul`), rows, draw);
}
