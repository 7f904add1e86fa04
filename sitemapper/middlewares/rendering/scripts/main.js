// Runs before a page's own scripts, in one scope with the other files, and gives the crawler its commands.

const stopLoading = window.stop.bind(window);
const replaceState = history.replaceState.bind(history);
let hasRouter = false;
let readsCookies = false;

// The tab has shown other pages, and crawl order must leave no trace.
localStorage.clear();
sessionStorage.clear();
window.name = "";
for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
  addEventListener(type, (event) => isClosed && event.stopImmediatePropagation(), true);
}

replaceTimers();
replaceClocks();
watchBackgroundWork();
watchWorkers();
watch(document);
observe(Element.prototype, "attachShadow", (root, host) => {
  shadowRoots.set(host, root);
  watch(root);
});
observe(IntersectionObserver.prototype, "observe", (_, __, [element]) => watchedForSight.add(element));
observe(IntersectionObserver.prototype, "unobserve", (_, __, [element]) => watchedForSight.delete(element));
observe(EventTarget.prototype, "addEventListener", (_, target, [type]) => {
  if (["click", "mousedown", "pointerdown"].includes(type) && target instanceof Element)
    clickTargets.add(target);
  if (["hashchange", "popstate", "navigate"].includes(type)) hasRouter = true;
});
const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
observe(cookie, "get", () => (readsCookies = true));
Object.defineProperty(Document.prototype, "cookie", cookie);

/** Take the page's copy, and return what is known of the page before any scrolling. */
function open() {
  gather();
  return {
    address: location.href,
    base: document.baseURI,
    hasRouter: hasRouter || Boolean(window.onhashchange || window.onpopstate),
    readsCookies,
  };
}

/** Return the page's copy, and stop its scripts. */
function close() {
  isClosed = true;
  stopLoading();
  // If the next URL differed only in its fragment, the browser would keep this document.
  replaceState(null, "", `${location.origin}/?closed=${Math.random()}`);
  for (const [address, link] of passingLinks)
    if (!seenLinks.has(address)) (page.querySelector("body") ?? page).append(link);
  return {
    html: serialise(page),
    anchors: [...seenAnchors].filter(Boolean).map((name) => name.toWellFormed()),
  };
}

const linkedUrls = () => [...seenLinks];
const commands = {
  poll,
  open,
  gather,
  linkedUrls,
  scroll,
  findVanishingRows,
  markControls,
  markNamed,
  press,
  close,
};
Object.defineProperty(window, Symbol.for("sitemapper"), { value: Object.freeze(commands) });
