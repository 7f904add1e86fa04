// Making elements. Text from crawled pages only ever becomes text nodes and values of attributes.

const $ = (selector) => document.querySelector(selector);
const BATCH = 100;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const soft = (text) => element("span", { className: "soft" }, text);
const mark = (style, text = style) => style && element("span", { className: `mark ${style}` }, text);
const jump = (choice, ...content) => element("a", { href: `#${new URLSearchParams(choice)}` }, ...content);
const joined = (parts, separator) => parts.flatMap((part, at) => (at ? [separator, part] : [part]));

/** Draw items into a list or a table's body, a batch at a time. `list.reach(index)` returns an item's row. */
function fill(list, items, draw, first = BATCH, batch = BATCH) {
  const rows = new Map();
  const earlier = moreRow(list, () => show(start - batch, end, start - 1));
  const later = moreRow(list, () => show(start, end + batch, end));
  let [start, end] = [0, 0];

  function drawn(from, to) {
    return items.slice(from, to).map((item, at) => rows.set(from + at, draw(item)).get(from + at));
  }
  function show(from, to, focused) {
    [from, to] = [Math.max(from, 0), Math.min(to, items.length)];
    [earlier, later].forEach((row) => row.remove());
    list.prepend(...(from ? [earlier.saying("Show earlier", from)] : []), ...drawn(from, start));
    list.append(
      ...drawn(end, to),
      ...(to < items.length ? [later.saying("Show more", items.length - to)] : []),
    );
    [start, end] = [from, to];
    rows.get(focused)?.querySelector("a, summary")?.focus();
  }
  function startAt(index, count) {
    rows.clear();
    list.replaceChildren();
    start = end = index;
    show(index, index + count);
  }
  list.reach = (index) => {
    // The rows between may be thousands, and are left out.
    if (index < start || index >= end + batch) startAt(Math.max(index - batch / 2, 0), batch);
    else if (index >= end) show(start, end + batch);
    return rows.get(index);
  };
  startAt(0, first);
  return list;
}

function moreRow(list, onclick) {
  const [button, inPrint] = [element("button", { onclick }), element("span", { className: "soft in-print" })];
  const row = list.matches("tbody")
    ? element("tr", { className: "more" }, element("td", { colSpan: 99 }, button, inPrint))
    : element("li", { className: "more" }, button, inPrint);
  row.saying = (verb, count) => {
    button.textContent = `${verb} (${grouped(count)} left)`;
    inPrint.textContent = `and ${grouped(count)} more`;
    return row;
  };
  return row;
}

/** Return a <details> whose content is drawn when it is first opened. */
function folded(summary, isOpen, draw) {
  const details = element("details", {}, element("summary", { className: "soft" }, summary));
  details.unfold = () => {
    if (details.children.length === 1) details.append(draw());
    details.open = true;
  };
  details.ontoggle = () => details.open && details.unfold();
  if (isOpen) details.unfold();
  return details;
}
