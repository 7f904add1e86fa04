// Helpers for each application's fill.mjs. The content is the same on every build.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

let seed = 1;
export function between(low, high) {
  seed = (seed * 48271) % 2147483647;
  return low + (seed % (high - low + 1));
}

export const pick = (items) => items[between(0, items.length - 1)];
export const pairs = (firsts, seconds) => firsts.flatMap((a) => seconds.map((b) => `${a} ${b}`));
export const slug = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/\W+/g, "-");

// Each sentence takes one phrase from each of the lists.
export const prose = (...lists) => (sentences) =>
  Array.from({ length: sentences }, () => `${lists.map(pick).join(" ")}.`).join(" ");

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
}

export const row = (path, parent, kind) => console.log([path, parent, kind].join("\t"));
export const writeBroken = (targets) => write("broken.txt", `${targets.join("\n")}\n`);
