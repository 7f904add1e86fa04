// The lists of problems, bad links, redirects and orphans.

const [FIRST_ROWS, ROWS_AT_ONCE] = [10, 40];
const [UNFOLDED_PAGES, FIRST_PAGES] = [3, 20];

function describeUse([place, text], row) {
  return [place, text && (row.url ? `“${text}”` : text)].filter(Boolean).join(" ");
}

function usesOnPage(uses, row) {
  const others = () =>
    fill(element("ul"), uses.slice(1), (use) => element("li", {}, soft(describeUse(use, row))));
  const rest = uses.length > 1 && folded(`and ${grouped(uses.length - 1)} more on this page`, false, others);
  return [" ", soft(describeUse(uses[0], row)), rest];
}

/** Return the list of the pages that hold a row's fault, each with its lines. */
function pagesOf(row, first = FIRST_PAGES) {
  const draw = ([number, uses]) => element("li", {}, detailsLink(urls[number]), ...usesOnPage(uses, row));
  return fill(element("ul", { className: "places" }), row.pages, draw, first);
}

const foldedPages = (row) =>
  folded(counted(row.pages.length, "page"), row.pages.length <= UNFOLDED_PAGES, () => pagesOf(row));

function drawRow(row, drawPages = foldedPages) {
  const lead = row.mark ? "Did you mean " : "Now at ";
  return element(
    "li",
    {},
    mark(row.mark),
    " ",
    row.title && element("b", {}, [row.title, row.where].filter(Boolean).join(", ")),
    element(row.title ? "div" : "span", {}, siteLink(row.url), " ", soft(row.why)),
    row.other && element("div", { className: "soft" }, lead, siteLink(row.other)),
    row.title && element("div", { className: "soft" }, data.advice[row.title]),
    row.pages.length && drawPages(row),
  );
}

const listings = [...document.querySelectorAll("[data-list]")].map((section) => ({
  list: section.querySelector("ul"),
  rows: data.lists[section.dataset.list],
}));
for (const { list, rows } of listings) {
  fill(list, rows, drawRow, rows === broken ? ROWS_AT_ONCE : FIRST_ROWS, ROWS_AT_ONCE);
}
