// The fragment names what is chosen, so Back undoes a choice and a choice can be bookmarked.

const dialog = $("#details");
// By entry of the history: the picture's section, what the table is narrowed to, and the details as they were left.
const visits = new Map();
let visit = null;

const chosen = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

function showDetails(url) {
  visit.details ??= { content: drawDetails(url), top: 0 };
  const { content, top, focused } = visit.details;
  dialog.replaceChildren(...content);
  if (!dialog.open) dialog.showModal();
  (focused ?? content[0]).focus({ preventScroll: true });
  dialog.scrollTop = top;
}

/** Show what the fragment names, and return the element to go to. */
function reveal() {
  const [inMap, section] = ["map", "section"].map((name) => urlAt.get(chosen(name))?.node);
  if (inMap) return showInMap(inMap);
  if (data.pictures[section?.place]) {
    showSection(section);
    return $("#picture");
  }
  if (problems[chosen("problem")]) {
    const row = $("#problems ul").reach(Number(chosen("problem")));
    row.querySelector("details")?.unfold();
    return row;
  }
  if (pagesByType.has(chosen("type"))) {
    narrowUrls(pagesByType.get(chosen("type")), decoded(chosen("type")));
    return $("#urls");
  }
  if (chosen("within")) {
    const members = fromRanges(chosen("within")).flatMap((place) => nodes[place] ?? []);
    narrowUrls(
      members.flatMap(withDescendants).map((node) => node.url),
      "a box of the picture",
    );
    return $("#urls");
  }
  return document.getElementById(location.hash.slice(1));
}

function goTo(target) {
  hideMatches();
  const isRow = target.matches(".node");
  target.scrollIntoView({
    block: isRow ? "center" : target.id === "picture" && chosen("section") ? "nearest" : "start",
  });
  if (!isRow) target.tabIndex = -1;
  (isRow ? target.querySelector("a") : target).focus({ preventScroll: true });
}

/** On the way back nothing is scrolled, as the browser restores the place that the reader left. */
function follow(isNewChoice) {
  if (visit) Object.assign(visit, { section: shownSection, within });
  if (visit?.details && dialog.open)
    Object.assign(visit.details, { top: dialog.scrollTop, focused: document.activeElement });
  if (!history.state) history.replaceState(Math.random(), "");
  visit = visits.get(history.state) ?? {};
  visits.set(history.state, visit);
  if (visit.section && visit.section !== shownSection) showSection(visit.section);
  if ("within" in visit && visit.within !== within) narrowUrls(visit.within, visit.within?.name);
  const url = urlAt.get(chosen("page"));
  if (url?.verdict) return showDetails(url);
  dialog.close();
  const target = reveal();
  if (target && isNewChoice) goTo(target);
}

function choose(fragment) {
  if (fragment !== location.hash) history.pushState(null, "", fragment);
  follow(true);
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (event.target === dialog && event.offsetX < 0) dialog.close();
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  choose(link.hash);
});
$("#url-within").onclick = () => {
  choose("#urls");
  narrowUrls(null);
};
dialog.onclose = () => urlAt.has(chosen("page")) && !dialog.open && choose("#");
addEventListener("popstate", () => follow(!history.state));
follow(!history.state);
