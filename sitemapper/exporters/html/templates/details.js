// One URL's place, facts, findings and the links to it.

const WHY_HIDDEN = {
  status: "no, as it fails",
  redirect: "no, as it redirects",
  noindex: "no, as it is marked noindex",
  robots: "no, as robots.txt forbids it",
  canonical: "no, as another address is canonical",
};

const pathOf = (steps, last) =>
  joined([...steps.map((url) => detailsLink(url, nameOf(url))), nameOf(last)], " › ");

function clickPath(url) {
  if (url.depth === null) return url.isPage && "no link leads here";
  const steps = new Set();
  for (let step = urls[url.via]; step && !steps.has(step); step = urls[step.via]) steps.add(step);
  const clicks = soft(url.depth ? `(${counted(url.depth, "click")})` : "(the start)");
  return element("span", {}, ...pathOf([...steps].reverse(), url), " ", clicks);
}

function placeInMap(url) {
  const { node } = url;
  if (!node)
    return url.entry === null ? url.isPage && "none" : detailsLink(urls[url.entry], nameOf(urls[url.entry]));
  const above = ancestors(node).map((each) => each.url);
  return element(
    "span",
    {},
    ...pathOf(above, url),
    " ",
    whyHere(node) && soft(`(${whyHere(node)}) `),
    mapLink(url),
  );
}

function factsOf(url) {
  const result = url.badLink?.why ?? [url.status, url.reason].filter(Boolean).join(" ");
  const facts = {
    Address: siteLink(url.address),
    Result: url.verdict !== "ok" && `${verdictOf(url)}: ${result}`,
    "Redirects to": url.redirect_to !== null && detailsLink(urls[url.redirect_to]),
    "Did you mean": url.badLink?.other && siteLink(url.badLink.other),
    "Place in the map": placeInMap(url),
    "Click path": clickPath(url),
    Title: url.title,
    Heading: url.h1,
    Description: url.description,
    "Canonical address": url.canonical && siteLink(url.canonical),
    "Search engines may list it": url.isPage && (url.indexable ? "yes" : WHY_HIDDEN[url.why_not_indexable]),
    "Page type": url.isPage && url.type && jump({ type: url.type }, decoded(url.type)),
    Words: url.words !== null && grouped(url.words),
    "It links to": url.isPage && url.outlinks !== null && counted(url.outlinks, "page"),
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  const terms = known.flatMap(([name, value]) => [
    element("dt", { className: "soft" }, name),
    element("dd", {}, value),
  ]);
  return element("dl", {}, ...terms);
}

function drawFinding(row, url) {
  const isHere = ([number]) => urls[number] === url || urls[urls[number].entry] === url;
  const [number, uses] = row.pages.find(([each]) => urls[each] === url) ?? row.pages.find(isHere) ?? [];
  const elsewhere = uses && urls[number] !== url ? [soft(" on "), detailsLink(urls[number])] : [];
  const what = [siteLink(row.url), " ", soft(row.why), ...elsewhere, ...(uses ? usesOnPage(uses, row) : [])];
  const title = jump({ problem: problems.indexOf(row) }, row.title);
  return element("li", {}, mark(row.mark), " ", title, element("div", {}, ...what));
}

function drawFindings(url) {
  const rows = problemsOf(url).sort((one, other) => problems.indexOf(one) - problems.indexOf(other));
  const list = fill(element("ul", { className: "rows" }), rows, (row) => drawFinding(row, url), FIRST_PAGES);
  return rows.length || url.isPage ? [element("h3", {}, counted(rows.length, "finding")), list] : [];
}

function drawSources(url) {
  const heading = element("h3", {}, `Linked from ${counted(sourceCount(url), "page")}`);
  if (url.badLink) return [heading, pagesOf(url.badLink)];
  const sources = fromRanges(url.sources).map((number) => urls[number]);
  const draw = (each) => element("li", {}, detailsLink(each, nameOf(each)), " ", soft(decoded(each.address)));
  return [heading, fill(element("ul"), sources, draw, FIRST_PAGES)];
}

/** A bad link is fixed on the pages that hold it, so those come first. */
function drawDetails(url) {
  return [
    element("button", { className: "close", onclick: () => $("#details").close() }, "Close"),
    element("h2", { id: "details-title" }, nameOf(url), " ", url.badLink && mark(url.verdict)),
    ...(url.badLink
      ? [...drawSources(url), factsOf(url)]
      : [factsOf(url), ...drawFindings(url), ...drawSources(url)]),
  ];
}
