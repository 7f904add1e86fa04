// The site, from the data of data.py: its URLs, the nodes of its map, and the problems of each.

const data = JSON.parse($("#data").textContent);
const { problems, broken } = data.lists;
// A problem that so many pages have says nothing of where trouble lies, and would hide those that do.
const [NEARLY_ALL, MIN_PAGES_FOR_EVERYWHERE] = [0.9, 10];

const urls = data.addresses.map((address, number) => ({
  ...Object.fromEntries(data.columns.map((name, at) => [name, data.urls[number]?.[at] ?? null])),
  address,
  isPage: number < data.pageCount,
  // Those that are fixed on it or on another address of its entry, and those that are about it as a target.
  problems: new Set(),
  asTarget: new Set(),
}));
const urlAt = new Map(urls.map((url) => [url.address, url]));
const pages = urls.slice(0, data.pageCount);
// The others are only places, such as a list of URLs.
const knownUrls = urls.filter((url) => url.verdict);

const lastOnLevel = [];
const nodes = data.nodes.map(([level, number, title, state, why], place) => {
  const [url, parent] = [urls[number], lastOnLevel[level - 1]];
  const isPage = url.verdict === "ok" && state !== "broken" && state !== "unverified";
  const node = { place, url, title, state, why, parent, isPage, children: [], problems: new Set() };
  parent?.children.push(node);
  return (lastOnLevel[level] = url.node = node);
});

for (const row of broken) if (urlAt.has(row.url)) urlAt.get(row.url).badLink = row;
for (const row of problems) {
  row.pages ??= urlAt.get(row.url).badLink.pages;
  row.isEverywhere = row.pages.length >= Math.max(NEARLY_ALL * data.pageCount, MIN_PAGES_FOR_EVERYWHERE);
  urlAt.get(row.url)?.asTarget.add(row);
  for (const [number] of row.pages) {
    const [url, entry] = [urls[number], urls[urls[number].entry ?? number]];
    [url, entry].forEach((each) => each.problems.add(row));
    for (let node = entry.node ?? nodes[0]; node && !node.problems.has(row); node = node.parent)
      node.problems.add(row);
  }
}

/** Return, by each node's place, how many pages at or below it pass the test. */
function countPages(passes) {
  const counts = nodes.map((node) => Number(node.isPage && passes(node.url)));
  for (const node of nodes.slice(1).reverse()) counts[node.parent.place] += counts[node.place];
  return counts;
}
const pageCounts = countPages(() => true);

const ancestors = (node) => (node?.parent ? [...ancestors(node.parent), node.parent] : []);
const withDescendants = (node) => [node, ...node.children.flatMap(withDescendants)];
const problemsOf = (url) => [...new Set([...url.problems, ...url.asTarget])];
const countOf = (rows, severity) => [...rows].filter((row) => row.mark === severity).length;
const nameOf = (url) => url.node?.title || url.title || decoded(url.address);
const verdictOf = (url) => (url.verdict === "skipped" ? "not checked" : url.verdict);
const sourceCount = (url) =>
  (url.sourceCount ??= url.badLink?.pages.length ?? fromRanges(url.sources).length);

function fromRanges(ranges) {
  return (ranges?.match(/\S+/g) ?? []).flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, step) => first + step);
  });
}

function decoded(address) {
  try {
    return decodeURI(address).replace(/[\p{Cc}\p{Cf}]/gu, encodeURIComponent);
  } catch {
    return address;
  }
}

/** Link to the site itself, in another tab. Any other scheme might run a page's code. */
function siteLink(address, text = decoded(address)) {
  const href = address.startsWith("/") ? data.root && data.root + address.slice(1) : address;
  return /^(https?|ftp):/.test(href)
    ? element("a", { href, rel: "noreferrer", target: "_blank" }, text)
    : text;
}

const detailsLink = (url, text = decoded(url.address)) =>
  url.verdict ? jump({ page: url.address }, text) : siteLink(url.address, text);

const mapLink = (url) => Object.assign(jump({ map: url.address }, "Show in the map"), { className: "soft" });
