// Write the directory's JSON files and broken.txt, and print the listing.
import { between, pairs, pick, prose, row, slug, write, writeBroken } from "./npm_common.mjs";
import { routes } from "./src/routes.js";

const BROKEN = {
  route: { to: "/mitglied-werden", label: "Mitglied werden" },
  business: { to: "/betriebe/brauerei-sommer", label: "Brauerei Sommer" },
};
const EVENTS_PER_BATCH = 6;

const text = prose(
  ["Unser Team", "Die Werkstatt", "Der Verein", "Die Familie", "Die Innung"],
  ["zeigt", "bietet", "plant", "organisiert", "empfiehlt"],
  ["seit Jahren", "jeden Samstag", "auf Anfrage", "im Frühjahr", "am Marktplatz"],
  ["Führungen für Kinder", "Waren aus der Region", "kleine Reparaturen", "Kurse für Anfänger", "eine Beratung"],
);
const data = (name, content) => write(`public/daten/${name}.json`, content);
const page = (name, entry) => data(name, { ...entry, paragraphs: [text(4), text(3)] });
const entries = (titles, info) => titles.map((title) => ({ title, slug: slug(title), info: info() }));

const businesses = entries(
  pairs(["Bäckerei", "Tischlerei", "Gärtnerei", "Buchhandlung", "Apotheke", "Töpferei"], ["Albers", "Krüger", "Lindner", "Vogt", "Winkler"]),
  () => `${pick(["Mühlenweg", "Am Markt", "Lindenstraße", "Uferweg"])} ${between(1, 60)}`,
);
const events = entries(
  pairs(["Flohmarkt", "Konzert", "Lesung", "Stadtführung"], ["im April", "im Mai", "im Juni", "im Juli", "im August", "im Oktober"]),
  () => `Am ${between(1, 28)}. um ${between(10, 20)} Uhr`,
);

data("betriebe", businesses);
for (const business of businesses) page(`betriebe/${business.slug}`, business);
for (const event of events) {
  const host = pick(businesses);
  const link = event === events.at(-1) ? BROKEN.business : { to: `/betriebe/${host.slug}`, label: host.title };
  page(`termine/${event.slug}`, { ...event, link });
}
for (let batch = 1, rest = [...events]; rest.length; batch++) {
  data(`termine-${batch}`, { events: rest.splice(0, EVENTS_PER_BATCH), next: rest.length ? batch + 1 : null });
}

row("/", "", "home");
for (const { path, props, meta } of routes.filter((route) => route.meta)) {
  const items = { business: businesses, event: events }[meta.kind];
  if (!items) row(`/#${path}`, "/", meta.kind);
  for (const item of items ?? []) row(`/#${path.replace(":slug", item.slug)}`, `/#${path.replace("/:slug", "")}`, meta.kind);
  if (meta.kind === "page") page(props.source, { title: meta.title, link: path === "/ueber-uns" ? BROKEN.route : undefined });
}
writeBroken(Object.values(BROKEN).map(({ to }) => `/#${to}`));
