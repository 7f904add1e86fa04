// Write the manual's Markdown files and broken.txt, and print the listing.
import { pick, prose, row, slug, write, writeBroken } from "./npm_common.mjs";

// A page is in the sidebar unless it is `linked`: then only its parent's text links to it.
// A page with `children` is a folder's README.md.
const TREE = [
  { title: "Guide", children: [
    { title: "Install", linked: ["Build from source", "Install on a NAS"] },
    { title: "First backup" },
    { title: "Restore", linked: ["Restore one file"] },
    { title: "Schedules" },
    { title: "Advanced", children: [
      { title: "Encryption", linked: ["Rotate keys"] },
      { title: "Hooks" },
      { title: "Pruning" },
    ] },
  ] },
  { title: "Storage", children: [
    { title: "Local disk" },
    { title: "SFTP" },
    { title: "Object stores", linked: ["Cold storage"] },
  ] },
  { title: "Reference", children: [
    { title: "Configuration", linked: ["Environment"] },
    { title: "Exit codes" },
    { title: "Commands", children: [{ title: "Init" }, { title: "Snapshot" }, { title: "Verify" }] },
  ] },
  { title: "FAQ" },
  { title: "Changelog" },
];
// The page, its added Markdown and the broken target.
const FAULTS = [
  ["/faq", "See the [roadmap](/roadmap.md).", "/#/roadmap"],
  ["/guide/advanced/hooks", "See also [plugins](/guide/advanced/plugins.md).", "/#/guide/advanced/plugins"],
  ["/guide/restore", "Check the [proxy settings](/reference/configuration.md#proxy).", "/#/reference/configuration?id=proxy"],
  ["/storage/sftp", "![The connection](images/connection.png)", "/storage/images/connection.png"],
];
const HEADINGS = ["Overview", "Options", "Examples"];

const text = prose(
  ["Cairn", "The agent", "Each snapshot", "The scheduler", "A dry run", "The index"],
  ["reads", "checks", "compresses", "skips", "records", "locks"],
  ["changed files", "the repository", "old blocks", "every chunk", "the cache", "symbolic links"],
  ["before it uploads", "once a day", "unless told otherwise", "in the background", "on the first run"],
);

const pages = [{ title: "Cairn manual", path: "/", kind: "home", below: [] }];
const sidebar = ["- [Home](/)"];
function add(nodes, parent, folder, depth) {
  for (const { title, children, linked = [] } of nodes) {
    const path = folder + slug(title) + (children ? "/" : "");
    const page = { title, path, parent, kind: "page", below: [] };
    pages.push(page);
    parent.below.push(page);
    if (depth !== null) sidebar.push(`${"  ".repeat(depth)}- ${link(page)}`);
    add(children ?? [], page, path, depth + 1);
    add(linked.map((name) => ({ title: name })), page, folder, null);
    page.inSidebar = depth !== null;
  }
}
function link({ title, path }, heading) {
  return `[${title}](${path}${path.endsWith("/") ? "" : ".md"}${heading ? `#${slug(heading)}` : ""})`;
}
add(TREE, pages[0], "/", 0);

const url = (path) => (path === "/" ? path : `/#${path}`);
for (const page of pages) {
  const other = pick(pages.filter((p) => p.inSidebar && p !== page));
  const blocks = [
    `# ${page.title}`,
    text(3),
    page.below.length ? `Read on in ${page.below.map((p) => link(p)).join(", ")}.` : "",
    page.path === "/" ? "![A cairn](images/cairn.svg)" : "",
    ...HEADINGS.flatMap((heading) => [`## ${heading}`, text(4)]),
    `\`\`\`sh\ncairn help ${slug(page.title)}\n\`\`\``,
    `More is under ${link(other, pick(HEADINGS))}.`,
    FAULTS.find(([path]) => path === page.path)?.[1],
  ];
  write(`public${page.path}${page.path.endsWith("/") ? "README" : ""}.md`, `${blocks.filter(Boolean).join("\n\n")}\n`);
  row(url(page.path), page.parent ? url(page.parent.path) : "", page.kind);
  if (page.parent && !page.inSidebar) row(url(page.path), url(page.path.replace(/[^/]+$/, "")), page.kind);
}
write("public/_sidebar.md", `${sidebar.join("\n")}\n`);
write("public/images/cairn.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60"><path d="M0 60 30 0 60 60"/></svg>');
writeBroken(FAULTS.map(([, , target]) => target));
