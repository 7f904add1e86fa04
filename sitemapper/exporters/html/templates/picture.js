// The picture of one section, with the boxes that treemap.py has laid out.

const anyOf =
  (...severities) =>
  (row) =>
    severities.includes(row.mark) && !row.isEverywhere;
const ruleTitles = [...new Set(problems.map((row) => row.title))];
// What a page may be counted for: its words in the list and in the legend, and a test of a problem.
const COLOURINGS = [
  ["errors", "an error", anyOf("error")],
  ["errors or warnings", "an error or a warning", anyOf("error", "warning")],
  ["any finding", "a finding", anyOf("error", "warning", "note")],
  ...ruleTitles.map((title) => [title, `the finding “${title}”`, (row) => row.title === title]),
];

// One page in a thousand must still show.
const LEAST_TINT = 0.2;

let shownSection = nodes[0];
let affectedCounts = [];

const sumOver = (members, counts) => members.reduce((sum, node) => sum + counts[node.place], 0);

function describeBox(shows, members, ranges) {
  const [first] = members;
  if (shows === "entry") return [nameOf(first.url), { page: first.url.address }];
  if (shows === "section") return [nameOf(first.url), { section: first.url.address }];
  const kind = first.isPage ? first.url.type : `${grouped(members.length)} ${first.state}`;
  return [shows === "run" && kind ? decoded(kind) : `${grouped(members.length)} more`, { within: ranges }];
}

function drawBox([shows, ranges, level, x, y, width, height, labelHeight], pictureWidth) {
  const members = fromRanges(ranges).map((place) => nodes[place]);
  const [name, choice] = describeBox(shows, members, ranges);
  const [first] = members;
  // A section's own page has a box beside those of its children.
  const [pages, affected] =
    shows === "entry"
      ? [Number(first.isPage), Number(first.isPage && isAffected(first.url))]
      : [sumOver(members, pageCounts), sumOver(members, affectedCounts)];
  const total = pages > 1 ? counted(pages, "page") : pages ? "" : shows === "entry" ? first.state : "";
  const count = affected && total ? `${grouped(affected)} of ${total}` : total;
  const box = jump(choice, element("b", {}, name), " ", count && element("span", {}, count));
  const isOneLine = labelHeight < 30;
  box.className = `box ${shows} level-${level} ${pages ? "" : first.state} ${isOneLine ? "one-line" : ""}`;
  box.title = `${name}: ${grouped(affected)} of ${counted(pages, "page")} with ${colouring()[1]}`;
  const variables = {
    x: `${(100 * x) / pictureWidth}%`,
    y: `${y}px`,
    width: `${(100 * width) / pictureWidth}%`,
    height: `${height}px`,
    lines: Math.max(Math.floor((labelHeight - (count ? 18 : 4)) / 14), 1),
    tint: affected && LEAST_TINT + ((1 - LEAST_TINT) * affected) / pages,
    size: pages / pageCounts[shownSection.place] || 0,
  };
  for (const [variable, value] of Object.entries(variables)) box.style.setProperty(`--${variable}`, value);
  return box;
}

const colouring = () => COLOURINGS[$("#colouring").selectedIndex];
const isAffected = (url) => [...url.problems].some(colouring()[2]);

function showSection(node) {
  shownSection = node;
  const [width, height, boxes] = data.pictures[node.place];
  const above = ancestors(node).map((each) => jump({ section: each.url.address }, nameOf(each.url)));
  const count = `${grouped(affectedCounts[node.place])} of ${counted(pageCounts[node.place], "page")}`;
  $("#trail").replaceChildren(
    ...joined([...above, element("b", {}, nameOf(node.url))], " › "),
    " ",
    soft(count),
  );
  $("#boxes").style.setProperty("--height", `${height}px`);
  $("#boxes").replaceChildren(...boxes.map((box) => drawBox(box, width)));
}

function colour() {
  affectedCounts = countPages(isAffected);
  const [, words, test] = colouring();
  const passedOver = problems.filter((row) => row.isEverywhere && !test(row) && test({ mark: row.mark }));
  const exception = `, not counting ${grouped(passedOver.length)} that nearly every page has`;
  const outside = urls.filter((url) => !urls[url.entry]?.node && !url.node && isAffected(url)).length;
  $("#outside").textContent = outside
    ? `Pages and files outside the map that have one too: ${grouped(outside)}.`
    : "";
  $("#coloured-by").textContent = words + (passedOver.length ? exception : "");
  showSection(shownSection);
}

$("#colouring").append(...COLOURINGS.map(([name]) => element("option", {}, name)));
// At first, the gravest kind that the site has.
$("#colouring").selectedIndex = Math.max(
  COLOURINGS.findIndex(([, , test]) => problems.some(test)),
  0,
);
$("#colouring").onchange = colour;
colour();
