// Searching pages and problems, by words or by a pasted address.

// Unicode does not take these apart into a letter and an accent.
const LETTERS = {
  ł: "l",
  ø: "o",
  đ: "d",
  ð: "d",
  ħ: "h",
  ı: "i",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  þ: "th",
  ς: "σ",
};
const HIDDEN_BY = { noindex: "noindex", robots: "robots.txt", canonical: "canonicalised" };

/** Return a text without its case, accents, percent-encoding, and kinds of quotation mark or dash. */
function plain(text) {
  return decoded(text)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\0-~]/g, (letter) => LETTERS[letter] ?? letter)
    .replace(/[‘’ʼ`]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .replace(/\p{Pd}/gu, "-");
}

const withoutScheme = (address) => address.replace(/^(https?:\/\/)?(www\.)?/, "");

/** Return a pasted URL of this site as the report writes it, and any other word as it is. */
function asAddress(word) {
  const [root, pasted] = [withoutScheme(plain(data.root)).slice(0, -1), withoutScheme(word)];
  const rest = pasted.slice(root.length);
  return root && pasted.startsWith(root) && /^([/?#]|$)/.test(rest) ? rest.replace(/^\/?/, "/") : word;
}

function partsOf(address) {
  const [, path, query = "", route = ""] = address.match(/^([^?#]*)(?:\?([^#]*))?(#[/!][^#?]*)?/);
  return {
    page: path.replace(/\/(index\.html?)?$/, "") + route,
    parameters: query.split("&").filter(Boolean),
  };
}

const nameOfParameter = (parameter) => parameter.split("=")[0];

/** Return the URLs that an address leads to. Query parameters that the page's own links never have are ignored. */
function urlsAt(address) {
  const { page, parameters } = partsOf(address);
  const ofPage = knownUrls.filter((url) => (url.parts ??= partsOf(plain(url.address))).page === page);
  const names = new Set(ofPage.flatMap((url) => url.parts.parameters.map(nameOfParameter)));
  const wanted = parameters
    .filter((each) => names.has(nameOfParameter(each)))
    .sort()
    .join("&");
  return ofPage.filter((url) => url.parts.parameters.toSorted().join("&") === wanted);
}

function searchWords(typed) {
  return (typed.match(/\S+/g) ?? []).map((word) => {
    const text = asAddress(plain(word));
    const found = /^(\/|https?:)/.test(text) ? urlsAt(text) : [];
    // Of /team, /Team and /team/, the one that was typed comes first.
    const isExact = (url) => decoded(word).split(/[?#]/)[0].endsWith(decoded(url.address).split("?")[0]);
    return { text, urls: new Set([...found.filter(isExact), ...found]) };
  });
}

const plainTitleOf = (url) => (url.plainTitle ??= plain(`${url.title ?? ""} ${url.node?.title ?? ""}`));

function searchTextOf(url) {
  const hiddenBy = HIDDEN_BY[url.why_not_indexable] ?? "";
  return (url.searchText ??= `${plainTitleOf(url)} ${plain(url.address)} ${hiddenBy}`);
}

function searchTextOfProblem(row) {
  const texts = () => new Set(row.pages.flatMap(([, uses]) => uses.map(([, text]) => text)));
  return (row.searchText ??= [row.title, row.rule, row.url, row.why, ...texts()].map(plain).join(" "));
}

function drawMatch(url) {
  const above = ancestors(url.node)
    .slice(1)
    .map((node) => nameOf(node.url));
  const place = element("div", { className: "soft" }, [...above, decoded(url.address)].join(" › "));
  const state = url.verdict === "ok" ? mark(url.node?.state) : mark(url.verdict, verdictOf(url));
  return element("li", {}, detailsLink(url, nameOf(url)), " ", state, " ", url.node && mapLink(url), place);
}

function drawProblemMatch(row) {
  const title = jump({ problem: problems.indexOf(row) }, [row.title, row.where].filter(Boolean).join(", "));
  const about = element("div", { className: "soft" }, `${decoded(row.url)} ${row.why}`);
  return element("li", {}, mark(row.mark), " ", title, about);
}

function search() {
  const words = searchWords($("#search").value);
  $("#matches").hidden = !words.length;
  if (!words.length) return;
  const has = (text) => words.every((word) => text.includes(word.text));
  const pasted = words.length === 1 ? [...words[0].urls] : [];
  // After a pasted address come the pages that have the words in their title, the shortest titles foremost.
  const rank = (url) => (has(plainTitleOf(url)) ? plainTitleOf(url).length : Number.MAX_SAFE_INTEGER);
  const worded = pages.filter((url) => has(searchTextOf(url))).sort((one, other) => rank(one) - rank(other));
  const found = [...new Set([...pasted, ...worded])];
  const rows = problems.filter((row) => has(searchTextOfProblem(row)));
  $("#found").textContent = `${counted(found.length, "page")} and ${counted(rows.length, "problem")} found`;
  fill($("#results"), found, drawMatch, rows.length ? 4 : FIRST_ROWS);
  fill($("#found-problems"), rows, drawProblemMatch, FIRST_ROWS);
  // The bar sticks to the top of the window, where its results have most room.
  $("#bar").scrollIntoView({ block: "start" });
}

const hideMatches = () => ($("#matches").hidden = true);

$("#search").oninput = $("#search").onclick = search;
$("#finder").onkeydown = (event) => {
  const stops = [$("#search"), ...$("#matches").querySelectorAll("li > a:first-of-type, li > button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") {
    hideMatches();
    $("#search").focus();
  } else if (step || (event.key === "Enter" && event.target === $("#search"))) {
    event.preventDefault();
    if ($("#matches").hidden) search();
    else if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else stops[1]?.click();
  }
};
addEventListener("pointerdown", (event) => event.target.closest("#finder, #details") || hideMatches());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select") || $("#details").open) return;
  event.preventDefault();
  $("#search").select();
  $("#search").focus();
});
