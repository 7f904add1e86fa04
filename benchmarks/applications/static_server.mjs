// static_server.mjs PORT FOLDER [--fallback]: serve a folder on loopback, and log requests to standard error.
// With --fallback, an unknown path with no file ending gets index.html.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

const [port, folder, option] = process.argv.slice(2);
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".md": "text/markdown; charset=utf-8",
  ".svg": "image/svg+xml",
};

async function read(path) {
  const body = await readFile(join(folder, path));
  return { status: 200, type: TYPES[extname(path)] ?? "text/plain", body };
}

async function answer(url) {
  const path = normalize(decodeURIComponent(url.split("?")[0]));
  return read(path.endsWith("/") ? `${path}index.html` : path).catch((error) => {
    if (option === "--fallback" && !extname(path)) return read("/index.html");
    throw error;
  });
}

createServer(async (request, response) => {
  const { status, type, body } = await answer(request.url).catch(() => ({
    status: 404,
    type: "text/plain",
    body: "Not found\n",
  }));
  console.error(request.method, request.url, status);
  response.writeHead(status, { "Content-Type": type, "Content-Length": Buffer.byteLength(body) }).end(body);
}).listen(Number(port), "127.0.0.1");
