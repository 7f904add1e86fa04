"use strict";
// The same measure as in sitemapper/site/guesses.py; a test holds the two together.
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
  const path = decoded(url.split(/[?#]/)[0]).toLowerCase();
  const bare = path.replace(/(?:(?:^|\/)(?:index|default))?(?:\.(?:[sx]?html?|php|aspx?|jsp))?\/*$/, "");
  const slash = bare.lastIndexOf("/");
  return { folder: words(bare.slice(0, slash + 1)), name: words(bare.slice(slash + 1)) };
}

// One minus the share of characters to insert, delete, replace or swap.
function similarity(one, other) {
  let before = [];
  let last = Array.from({ length: other.length + 1 }, (_, column) => column);
  for (let row = 1; row <= one.length; row++) {
    const current = [row];
    for (let column = 1; column <= other.length; column++) {
      const swapped = row > 1 && column > 1 && one[row - 1] === other[column - 2] && one[row - 2] === other[column - 1];
      const replaced = last[column - 1] + (one[row - 1] === other[column - 1] ? 0 : 1);
      current.push(Math.min(last[column] + 1, current[column - 1] + 1, replaced, swapped ? before[column - 2] + 1 : Infinity));
    }
    [before, last] = [last, current];
  }
  return 1 - last[other.length] / (Math.max(one.length, other.length) || 1);
}

function alike(one, other) {
  const [shorter, longer] = one.length <= other.length ? [one, other] : [other, one];
  if (!shorter) return 0;
  const isPart = shorter.length >= 4 && `-${longer}`.includes(`-${shorter}`);
  return Math.max(similarity(one, other), isPart ? 0.65 + (0.3 * shorter.length) / longer.length : 0);
}

function likeness(wanted, found, title) {
  if (words(`${wanted.folder}-${wanted.name}`) === words(`${found.folder}-${found.name}`)) return 1;
  let name = Math.max(alike(wanted.name, found.name), 0.9 * alike(wanted.name, title));
  if (wanted.name !== found.name && wanted.name.replace(/\d+/g, "0") === found.name.replace(/\d+/g, "0")) name *= 0.7;
  return name * (0.75 + 0.25 * similarity(wanted.folder, found.folder));
}

const wanted = addressOf(location.pathname.slice(0, 300));
const known = data.former[location.pathname];
const guesses = data.pages
  .map(([path, title]) => ({ path, title, score: path === known ? 2 : likeness(wanted, addressOf(path), words(title)) }))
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
