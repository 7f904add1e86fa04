// The tables of page types and of URLs.

const collator = new Intl.Collator("en", { numeric: true });

/** A table that sorts by a column when its heading is pressed. A column has a name, `value` and perhaps `draw`. */
class SortableTable {
  constructor(table, columns, firstRows) {
    Object.assign(this, { columns, firstRows });
    this.body = element("tbody");
    this.headings = columns.map((column) => {
      const button = element("button", { onclick: () => this.sortBy(column) }, column.name);
      return element("th", { scope: "col", className: column.isNumber ? "number" : "" }, button);
    });
    table.append(element("thead", {}, element("tr", {}, ...this.headings)), this.body);
  }

  /** Numbers begin with the largest. The same column again turns the order round. */
  sortBy(column, direction = column === this.column ? -this.direction : column.isNumber ? -1 : 1) {
    Object.assign(this, { column, direction });
    const order = direction > 0 ? "ascending" : "descending";
    this.headings.forEach((each, at) => (each.ariaSort = this.columns[at] === column ? order : null));
    this.show(this.items);
  }

  show(items) {
    this.items = items;
    fill(this.body, this.sorted(), (item) => this.drawRow(item), this.firstRows);
  }

  sorted() {
    if (!this.column) return this.items;
    const { value, isNumber } = this.column;
    const compare = isNumber ? (one, other) => one - other : collator.compare;
    const pairs = this.items.map((item) => [value(item), item]);
    const known = pairs.filter(([each]) => each !== null).sort(([a], [b]) => this.direction * compare(a, b));
    return [...known, ...pairs.filter(([each]) => each === null)].map(([, item]) => item);
  }

  drawRow(item) {
    const cells = this.columns.map(({ value, draw, isNumber }) => {
      const content = draw
        ? draw(item)
        : isNumber && value(item) !== null
          ? grouped(value(item))
          : value(item);
      return element("td", { className: isNumber ? "number" : "" }, content);
    });
    return element("tr", {}, ...cells);
  }
}

const numberColumn = (name, value) => ({ name, value, isNumber: true });

const pagesByType = new Map();
for (const page of pages)
  pagesByType
    .set(page.type, pagesByType.get(page.type) ?? [])
    .get(page.type)
    .push(page);
pagesByType.delete(null);
const pagesWith =
  (severity) =>
  ([, members]) =>
    members.filter((page) => countOf(page.problems, severity)).length;
const typeTable = new SortableTable(
  $("#types table"),
  [
    { name: "Type", value: ([type]) => type, draw: ([type]) => jump({ type }, decoded(type)) },
    {
      name: "Example",
      value: ([, [page]]) => nameOf(page),
      draw: ([, [page]]) => detailsLink(page, nameOf(page)),
    },
    numberColumn("Pages", ([, members]) => members.length),
    numberColumn("With errors", pagesWith("error")),
    numberColumn("With warnings", pagesWith("warning")),
  ],
  FIRST_ROWS,
);
typeTable.items = [...pagesByType];
typeTable.sortBy(typeTable.columns[2]);

const withVerdict = (verdict) => (url) => url.verdict === verdict;
const KINDS = {
  "All URLs": () => true,
  Pages: (url) => url.isPage,
  "Pages with errors": (url) => url.isPage && countOf(url.problems, "error"),
  "Pages hidden from search engines": (url) => url.isPage && url.indexable === 0,
  "Broken links": withVerdict("broken"),
  "Unverified links": withVerdict("unverified"),
  Redirects: withVerdict("redirect"),
  "Images, scripts and other files": (url) => url.kind === "asset",
  "Links to other sites": (url) => url.kind === "external",
  "Not checked": withVerdict("skipped"),
};

const areUrlsAskedFor = ["pages", "links"].includes($("#urls").dataset.lead);
const urlTable = new SortableTable(
  $("#urls table"),
  [
    { name: "Address", value: (url) => url.address, draw: (url) => detailsLink(url) },
    { name: "Title", value: (url) => url.node?.title || url.title },
    {
      name: "Result",
      value: verdictOf,
      draw: (url) => element("span", { className: url.verdict }, verdictOf(url)),
    },
    numberColumn("Status", (url) => url.status),
    numberColumn("Clicks", (url) => url.depth),
    numberColumn("Linked from", sourceCount),
    numberColumn("Words", (url) => url.words),
    numberColumn("Errors", (url) => countOf(problemsOf(url), "error")),
    numberColumn("Warnings", (url) => countOf(problemsOf(url), "warning")),
  ],
  areUrlsAskedFor ? BATCH : FIRST_ROWS,
);
// The URLs of a page type or of a box in the picture, if one was chosen.
let within = null;

function filterUrls() {
  const [words, isOfKind] = [searchWords($("#url-words").value), KINDS[$("#url-kind").value]];
  const hasWords = (url) =>
    words.every((word) => searchTextOf(url).includes(word.text) || word.urls.has(url));
  const found = (within ?? knownUrls).filter((url) => isOfKind(url) && hasWords(url));
  const pageCount = found.filter((url) => url.isPage).length;
  const others =
    " The others are redirects, files, links to other sites, bad links or further addresses of a page.";
  $("#url-count").textContent =
    `${grouped(found.length)} of ${counted(knownUrls.length, "URL")}, with ${counted(pageCount, "page")}.` +
    (pageCount && pageCount < found.length ? others : "");
  urlTable.show(found);
}

/** Show only these URLs, those with errors first; or with null, all again. */
function narrowUrls(chosen, name) {
  within = chosen && Object.assign(chosen, { name });
  Object.assign($("#url-within"), { hidden: !chosen, textContent: `Only ${name} ×` });
  if (chosen) [$("#url-words").value, $("#url-kind").selectedIndex] = ["", 0];
  filterUrls();
  if (chosen)
    urlTable.sortBy(
      urlTable.columns.find((column) => column.name === "Errors"),
      -1,
    );
}

$("#url-kind").append(...Object.keys(KINDS).map((name) => element("option", {}, name)));
if ($("#urls").dataset.lead === "pages") $("#url-kind").value = "Pages";
$("#url-words").oninput = $("#url-kind").onchange = filterUrls;
filterUrls();
