// One page's place, facts, findings and the links to it.
function fromRanges(ranges) {
  return ranges.split(" ").filter(Boolean).flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, step) => first + step);
  });
}

function placeOf(number) {
  const node = nodeAt.get(number);
  if (!node) return element("p", {}, "It is not in the map.");
  const steps = ancestors(node).flatMap((each) => [pageLink(each.number, nameOf(each.number)), " › "]);
  return element("p", {}, ...steps, nameOf(number), " ", WHY[node.why] && soft(`(${WHY[node.why]}) `), mapLink(number));
}

function findingsOf(number) {
  return data.lists.problems.flatMap((row) => {
    const here = row.pages.find(([page]) => page === number);
    return here || row.url === data.addresses[number] ? [{ row, uses: here?.[1] }] : [];
  });
}

function drawFinding({ row, uses }) {
  const what = element("div", {}, link(row.url), " ", soft(row.why), ...(uses ? usesOnPage(uses, row.url) : []));
  return element("li", {}, mark(row.mark), " ", element("b", {}, row.title), what);
}

function drawPage(number) {
  const [title, clicks, outlinks, indexable, canonical, description, heading, words, ranges] = data.pages[number];
  const facts = {
    Address: link(data.addresses[number]),
    Title: title,
    Heading: heading,
    Description: description,
    "Canonical address": canonical && link(canonical),
    "Search engines may list it": indexable ? "yes" : "no",
    "Clicks from the start": clicks?.toLocaleString("en") ?? "no link leads here",
    Words: words?.toLocaleString("en"),
    "It links to": outlinks === null ? "" : counted(outlinks, "page"),
  };
  const fact = ([name, value]) => (value ? [element("dt", { className: "soft" }, name), element("dd", {}, value)] : []);
  const [findings, sources] = [findingsOf(number), fromRanges(ranges)];
  const source = (each) => element("li", {}, pageLink(each, nameOf(each)), " ", soft(decoded(data.addresses[each])));
  return [
    element("button", { className: "close", onclick: () => $("#page").close() }, "Close"),
    element("h2", { id: "page-title" }, nameOf(number)),
    placeOf(number),
    element("dl", {}, ...Object.entries(facts).flatMap(fact)),
    element("h3", {}, counted(findings.length, "finding")),
    fill(element("ul", { className: "rows" }), findings, drawFinding, 20),
    element("h3", {}, `Linked from ${counted(sources.length, "page")}`),
    fill(element("ul"), sources, source, 20),
  ];
}
