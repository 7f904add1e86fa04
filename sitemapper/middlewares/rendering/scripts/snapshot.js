// The document as a visitor sees it: with its shadow trees in place, and the records that came later.

const ELEMENT = Node.ELEMENT_NODE;
const shadowRoots = new WeakMap();
// Nothing that is copied into it loads or runs.
const inert = document.implementation.createHTMLDocument();
// The page's copy, and in it the copy of each element.
let page = null;
const copies = new WeakMap();
const seenLinks = new Set();
const seenAnchors = new Set();
const seenStates = new Set();
const passingLinks = new Map();
let firstBase = "";

/** Return the nodes that are shown inside a node. */
function childrenOf(node) {
  const shadow = shadowRoots.get(node) ?? node.shadowRoot;
  if (shadow) {
    const slotted = new Set([...shadow.querySelectorAll("slot")].flatMap((slot) => slot.assignedNodes()));
    return [...shadow.childNodes, ...[...node.childNodes].filter((child) => !slotted.has(child))];
  }
  const assigned = node.localName === "slot" ? node.assignedNodes?.() : null;
  return assigned?.length ? assigned : node.childNodes;
}

/** Return every element, each with the one that it is shown in. */
function elementsAndParents() {
  const parents = new Map();
  const add = (node, parent) => {
    parents.set(node, parent);
    for (const child of childrenOf(node)) if (child.nodeType === ELEMENT) add(child, node);
  };
  if (document.documentElement) add(document.documentElement, null);
  return parents;
}

/** Copy a node with all that it shows, and call `onElement` with each element and its copy. */
function copyOf(node, onElement) {
  const copy = inert.importNode(node, node.localName === "template");
  if (node.nodeType === ELEMENT) onElement(node, copy);
  for (const child of childrenOf(node)) {
    // A frame's and a noscript's content is text here, and would be read as markup.
    if (child.localName !== "noscript" && node.localName !== "iframe")
      Node.prototype.appendChild.call(copy, copyOf(child, onElement));
  }
  return copy;
}

const isLink = (element) => ["a", "area"].includes(element.localName) && element.hasAttribute("href");
const addressOf = (link) => link.href?.baseVal ?? String(link.href);

function keep(element, copy) {
  copies.set(element, copy);
  if (firstBase === document.baseURI) return;
  // A press may have changed the address that relative ones start from.
  for (const name of ["href", "src"])
    if (element.getAttribute(name) && typeof element[name] === "string")
      copy.setAttribute(name, element[name]);
}

/** Keep the links that are shown now, as a slide show or a notice may take them away. */
function rememberLinks() {
  for (const link of [...elementsAndParents().keys()].filter(isLink)) {
    if (!seenLinks.has(addressOf(link)) && !passingLinks.has(addressOf(link)))
      passingLinks.set(
        addressOf(link),
        copyOf(link, () => {}),
      );
  }
}

function lineage(element, parents) {
  const line = [];
  for (let each = element; each; each = parents.get(each)) line.unshift(each);
  return line;
}

/** Add to the page's copy the records that hold these links, at the place of their list. */
function addRecords(links, parents) {
  const lines = links.map((link) => lineage(link, parents));
  const [first] = lines;
  let depth = 1;
  while (lines.every((line) => line[depth] === first[depth] && line.length > depth + 1)) depth++;
  let list = page;
  for (const holder of first.slice(1, depth)) {
    if (holder === document.body) copies.set(holder, page.querySelector("body") ?? page);
    if (!copies.has(holder)) copies.set(holder, list.appendChild(inert.importNode(holder)));
    list = copies.get(holder);
  }
  for (const record of new Set(lines.map((line) => line[depth]))) list.append(copyOf(record, keep));
}

/** Add what is new to the page's copy, and return whether the page has shown these links never before. */
function gather() {
  const parents = elementsAndParents();
  const links = [...parents.keys()].filter(isLink);
  const added = links.filter((link) => !seenLinks.has(addressOf(link)));
  if (!page) {
    firstBase = document.baseURI;
    page = document.documentElement ? copyOf(document.documentElement, keep) : inert.documentElement;
  } else if (added.length) addRecords(added, parents);
  const addresses = new Set(links.map(addressOf));
  addresses.forEach((address) => seenLinks.add(address));
  for (const element of document.querySelectorAll("[id], a[name]"))
    seenAnchors.add(element.getAttribute("id") || element.getAttribute("name"));
  const known = seenStates.size;
  return seenStates.add([...addresses].sort().join(" ")).size > known;
}

const serialise = (root) => ((document.doctype ? "<!DOCTYPE html>" : "") + root.outerHTML).toWellFormed();
