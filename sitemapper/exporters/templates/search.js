// Case, accents, percent-encoding and the kind of quotation mark or dash make no difference.
const plain = (text) =>
  decoded(text).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase()
    .replace(/[‘’ʼ`]/g, "'").replace(/[“”„«»]/g, '"').replace(/\p{Pd}/gu, "-");
const withoutHost = (address) => address.replace(/^(https?:\/\/)?(www\.)?/, "");
const bare = (address) => address.replace(/#.*/, "").replace(/\/(index\.html?)?$/, "");

// A pasted address of this site, as the report writes it.
function asAddress(typed) {
  const [root, pasted] = [data.root, typed].map((each) => withoutHost(plain(each)));
  return root && `${pasted}/`.startsWith(root) ? pasted.slice(root.length - 1) || "/" : plain(typed);
}

let searched;
function whatIsSearched() {
  const rowText = (row) => [row.title, row.url, row.why, ...new Set(row.pages.flatMap(([, uses]) => uses.map(([, text]) => text)))].join(" ");
  const page = ([title], number) => ({ number, title: plain(`${title} ${nodeAt.get(number)?.title ?? ""}`), address: plain(data.addresses[number]) });
  return (searched ??= { pages: data.pages.map(page), problems: data.lists.problems.map((row) => ({ row, text: plain(rowText(row)) })) });
}

function result({ number }) {
  const node = nodeAt.get(number);
  const above = ancestors(node).slice(1).map((each) => nameOf(each.number));
  const place = element("div", { className: "soft" }, [...above, decoded(data.addresses[number])].join(" › "));
  return element("li", {}, pageLink(number, nameOf(number)), " ", mark(node?.state), " ", node && mapLink(number), place);
}

function mapLink(number) {
  return element("a", { className: "soft", href: `#${new URLSearchParams({ map: data.addresses[number] })}` }, "Show in the map");
}

function search() {
  const words = $("#search").value.split(/\s+/).filter(Boolean).map(asAddress);
  const { pages, problems } = words.length ? whatIsSearched() : { pages: [], problems: [] };
  const has = (text) => words.every((word) => text.includes(word));
  const isPasted = (page) => words.length === 1 && words[0].startsWith("/") && bare(page.address) === bare(words[0]);
  // Then come the pages that have the words in their title, the shortest titles foremost.
  const rank = (page) => (isPasted(page) ? 0 : has(page.title) ? page.title.length : 10000);
  const found = pages.filter((page) => isPasted(page) || has(`${page.title} ${page.address}`)).sort((one, other) => rank(one) - rank(other));
  const rows = problems.filter(({ text }) => has(text));
  $("#found").textContent = words.length ? `${counted(found.length, "page")} and ${counted(rows.length, "problem")} found` : "";
  fill($("#results"), found, result, 10);
  fill($("#found-problems"), rows, ({ row }) => drawRow(row), 10);
}

$("#search").oninput = search;
document.onkeydown = (event) => {
  if (event.key === "/" && event.target !== $("#search") && !$("#page").open) {
    event.preventDefault();
    $("#search").focus();
  }
};
