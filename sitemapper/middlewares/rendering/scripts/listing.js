// Scrolling, and pressing. The crawler chooses what to press, from the elements that are marked here.

const CONTROLS = "button, a, [role=button], input:is([type=button], [type=submit])";
const DISABLED = ":disabled, [aria-disabled=true], .disabled, .disabled > *";
const MAX_LABEL_LENGTH = 60;
// How far above a number the element may stand that listens for its clicks.
const MAX_DELEGATION = 3;
const MAX_STOPS = 12;

const clickTargets = new WeakSet();
const watchedForSight = new Set();
let marked = [];
let lastScroll = null;
// By scrolling element that keeps only the rows in sight, how far it has been read.
const readTo = new Map();

const leadsSomewhere = (element) =>
  isLink(element) && !/^\s*(javascript:|$|#(?!(\/|!\/?)[^/]))/i.test(element.getAttribute("href"));
const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
const hasPointer = (element) => getComputedStyle(element).cursor === "pointer";

/** Add the controls in an element to `found`, and return whether it holds a control or a link. */
function findControls(element, found, stepsBelowListener) {
  if (leadsSomewhere(element)) return true;
  const children = [...childrenOf(element)].filter((child) => child.nodeType === ELEMENT);
  const listens = clickTargets.has(element) || element.onclick;
  const steps = listens ? 0 : stepsBelowListener + 1;
  if (!element.matches(CONTROLS) || element.querySelector("a[href]")) {
    if (children.filter((child) => findControls(child, found, steps)).length) return true;
    const label = element.textContent.trim();
    if (label.length > MAX_LABEL_LENGTH) return false;
    const isNumber = /^\d+$/.test(label) && steps <= MAX_DELEGATION;
    if (!(listens || isNumber || (label && !children.length && hasPointer(element)))) return false;
  }
  if (isShown(element) && !element.closest(DISABLED)) found.push(element);
  return true;
}

/** Return the page's HTML with a number in `attribute` on each element that can be pressed; or "". */
function markControls(attribute) {
  marked = [];
  if (document.body) findControls(document.body, marked, Infinity);
  const numbers = new Map(marked.map((element, number) => [element, number]));
  const mark = (element, copy) =>
    numbers.has(element)
      ? copy.setAttribute(attribute, numbers.get(element))
      : copy.removeAttribute(attribute);
  return marked.length ? serialise(copyOf(document.documentElement, mark)) : "";
}

/** Mark the elements that the user's selector names, and return how many; -1 if it is no selector. */
function markNamed(selector) {
  try {
    marked = [...elementsAndParents().keys()].filter(
      (each) => each.matches(selector) && isShown(each) && !each.matches(DISABLED),
    );
    return marked.length;
  } catch {
    return -1;
  }
}

/** Send the events of a click to the element itself, so that nothing which lies over it is pressed. */
function press(number) {
  beginStep();
  readTo.forEach((_, scroller) => readTo.set(scroller, 0));
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    marked[number].dispatchEvent(
      new PointerEvent(type, { bubbles: true, cancelable: true, composed: true, view: window, detail: 1 }),
    );
  }
}

const overflows = (element) => element.scrollHeight > element.clientHeight + 1;
const scrollBox = (box, top) => box.scrollTo({ top, behavior: "instant" });

/** Return the elements that scroll and hold a link. */
function findScrollers(links, parents) {
  const holders = new Set();
  for (let each of links) while ((each = parents.get(each)) && !holders.has(each)) holders.add(each);
  const boxes = [...holders].filter(
    (each) => overflows(each) && /auto|scroll/.test(getComputedStyle(each).overflowY),
  );
  return [...new Set([...boxes, document.scrollingElement])].filter((each) => each && overflows(each));
}

/** Return what scripts wait to see and may then fill: empty places, and the last element that they watch. */
function findStops() {
  const watched = [...watchedForSight].filter((each) => each.isConnected);
  const isEmpty = (each) =>
    !each.closest("a, img, h1, h2, h3, h4") &&
    !each.querySelector("a[href]") &&
    each.textContent.length <= MAX_LABEL_LENGTH;
  return new Set([...watched.filter(isEmpty).slice(-MAX_STOPS), ...watched.slice(-1)]);
}

/** Scroll to the end, or by one screen where rows vanish. Return "none", "part" or "end". */
async function scroll() {
  beginStep();
  const parents = elementsAndParents();
  const links = [...parents.keys()].filter(isLink);
  const addresses = links.map(addressOf);
  const partlyRead = [...readTo].find(([box, top]) => box.isConnected && top < box.scrollHeight);
  if (partlyRead) {
    const [box, top] = partlyRead;
    scrollBox(box, top);
    readTo.set(box, top + Math.max(box.clientHeight, 100) * 0.9);
    return "part";
  }
  const boxes = findScrollers(links, parents).filter((box) => !readTo.has(box));
  if (!boxes.length) return "none";
  // Scripts hear only of a change, so a box that is at its end already must leave it first.
  if (boxes.some((box) => box.scrollTop)) {
    boxes.forEach((box) => scrollBox(box, 0));
    await nextFrame();
  }
  for (const stop of findStops()) {
    stop.scrollIntoView({ block: "center", behavior: "instant" });
    await nextFrame();
  }
  boxes.forEach((box) => scrollBox(box, box.scrollHeight));
  lastScroll = { boxes, links, addresses, parents };
  return "end";
}

/** Return whether the last scroll made rows vanish. Such a list is then read screen by screen. */
function findVanishingRows() {
  const { boxes, links, addresses, parents } = lastScroll;
  const shown = new Set([...elementsAndParents().keys()].filter(isLink).map(addressOf));
  const holders = links
    .filter((_, at) => !shown.has(addresses[at]))
    .map((link) => lineage(link, parents).findLast((each) => boxes.includes(each)));
  const vanishing = boxes.filter((box) => holders.filter((each) => each === box).length > 1);
  vanishing.forEach((box) => readTo.set(box, 0));
  return vanishing.length > 0;
}
