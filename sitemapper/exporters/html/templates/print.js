// On paper, a list has all of its entries, and each names its first pages.

const PRINTED_PAGES = 5;
const MAX_PRINTED_URLS = 2000;
let undoPrinting = [];

function printWhole(list, whole) {
  list.replaceWith(whole);
  undoPrinting.push(() => whole.replaceWith(list));
}

function printUrls() {
  const draw = (url) => urlTable.drawRow(url);
  printWhole(urlTable.body, fill(element("tbody"), urlTable.sorted(), draw, MAX_PRINTED_URLS));
}

function beginPrinting() {
  if (undoPrinting.length) return;
  for (const { list, rows } of listings) {
    const draw = (row) => drawRow(row, () => pagesOf(row, PRINTED_PAGES));
    printWhole(list, fill(element("ul", { className: "rows" }), rows, draw, Infinity));
  }
  // All URLs would take many sheets, and are printed only if they were asked for or narrowed down.
  const isWanted = areUrlsAskedFor || urlTable.items.length < knownUrls.length;
  $("#urls").classList.toggle("on-screen", !isWanted);
  if (isWanted) printUrls();
}

function endPrinting() {
  undoPrinting.forEach((undo) => undo());
  undoPrinting = [];
}

addEventListener("beforeprint", beginPrinting);
addEventListener("afterprint", endPrinting);
// Some programs that make a PDF send neither event.
matchMedia("print").onchange = ({ matches }) => (matches ? beginPrinting() : endPrinting());
