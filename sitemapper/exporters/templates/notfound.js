"use strict";
// The same measure as in sitemapper/analysis/guesses.py; a test holds the two together.
const data = JSON.parse(document.getElementById("data").textContent);
const words = (text) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) || []).join("-");

function decoded(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function addressOf(url) {
  const inside = url.startsWith(data.root) ? url.slice(data.root.length - 1) : url;
  let [path, ...query] = decoded(inside).toLowerCase().split("?");
  const bare = path
    .replace(/[\s.,;:!)\]>"']+$/, "")
    .replace(/(?:(?:^|\/)(?:index|default))?(?:\.(?:[sx]?html?|php|aspx?|jsp))?\/*$/, "");
  const parts = bare.split("/");
  if (query.join("") && (!parts.at(-1) || /\.(?:php|aspx?|jsp|cgi)$/.test(path))) {
    parts.push(query.join("?"));
    path += `?${query.join("?")}`;
  }
  return { path, name: words(parts.pop()), folders: parts.map(words).filter(Boolean) };
}

// How many characters or names to insert, delete, replace or swap.
function distance(one, other) {
  let before = [];
  let last = Array.from({ length: other.length + 1 }, (_, column) => column);
  for (let row = 1; row <= one.length; row++) {
    const current = [row];
    for (let column = 1; column <= other.length; column++) {
      const swapped =
        row > 1 && column > 1 && one[row - 1] === other[column - 2] && one[row - 2] === other[column - 1];
      const replaced = last[column - 1] + (one[row - 1] === other[column - 1] ? 0 : 1);
      current.push(
        Math.min(
          last[column] + 1,
          current[column - 1] + 1,
          replaced,
          swapped ? before[column - 2] + 1 : Infinity,
        ),
      );
    }
    [before, last] = [last, current];
  }
  return last[other.length];
}

const similarity = (one, other) => 1 - distance(one, other) / (Math.max(one.length, other.length) || 1);

function alike(one, other) {
  const [shorter, longer] = one.length <= other.length ? [one, other] : [other, one];
  if (!shorter) return 0;
  const isPart = shorter.length >= 4 && `-${longer}`.includes(`-${shorter}`);
  return Math.max(similarity(one, other), isPart ? 0.65 + (0.3 * shorter.length) / longer.length : 0);
}

const differInNumbers = (one, other) =>
  one !== other && one.replace(/\d+/g, "0") === other.replace(/\d+/g, "0");

function differInAShortWord(one, other) {
  const [ours, theirs] = [one, other].map((text) => words(text).split("-"));
  const letters = (word) => [...word].sort().join("");
  const isAnother = (word, at) =>
    Math.max(word.length, theirs[at].length) <= 3 && letters(word) !== letters(theirs[at]);
  return ours.length === theirs.length && ours.some(isAnother);
}

function slip(typed, meant) {
  if (
    Math.abs(typed.length - meant.length) > 1 ||
    meant.length < 3 ||
    distance(typed, meant) > 1 ||
    differInNumbers(typed, meant)
  )
    return 0;
  return differInAShortWord(typed, meant) ? 0.69 : 0.99;
}

function likeness(wanted, found, title) {
  const whole = (address) => words([...address.folders, address.name].join("-"));
  if (whole(wanted) === whole(found)) return 1;
  let name = Math.max(alike(wanted.name, found.name), 0.9 * alike(wanted.name, title));
  if (differInNumbers(wanted.name, found.name)) name *= 0.5;
  const isWithin = (one, other) => one.folders.every((folder) => other.folders.includes(folder));
  const isRelated =
    isWithin(wanted, found) || isWithin(found, wanted) || distance(wanted.folders, found.folders) <= 1;
  if (wanted.name.length <= 6 && !isRelated) name *= 0.5;
  const other = found.path.endsWith("/") ? `${found.path}index.html` : found.path.replace(/\.html$/, "");
  const folders = similarity(wanted.folders.join("-"), found.folders.join("-"));
  return Math.max(name * (0.75 + 0.25 * folders), slip(wanted.path, found.path), slip(wanted.path, other));
}

const here = location.pathname + location.search;
const wanted = addressOf(here.slice(0, 300));
const known = data.former[here] || data.former[location.pathname];
const pages =
  known && !data.pages.some(([path]) => path === known) ? [[known, ""], ...data.pages] : data.pages;
const guesses = pages
  // The site may have lost a page since this list was made.
  .filter(([path]) => ![here, location.pathname].map(decoded).includes(decoded(path)))
  .map(([path, title]) => ({
    path,
    title,
    score: path === known ? 2 : likeness(wanted, addressOf(path), words(title)),
  }))
  .filter((guess) => guess.score >= data.atLeast)
  .sort((one, other) => other.score - one.score)
  .slice(0, 5);

document.getElementById("wanted").textContent = decoded(location.pathname);
document.querySelector("section").hidden = !guesses.length;
for (const { path, title } of guesses) {
  const item = document.getElementById("guesses").appendChild(document.createElement("li"));
  item.append(
    Object.assign(document.createElement("a"), { href: path, textContent: title || decoded(path) }),
    Object.assign(document.createElement("div"), { className: "soft", textContent: decoded(path) }),
  );
}
