#!/bin/bash
# A Turkish manual on Astro Starlight.
. "$(dirname "$0")/common.sh"

build() {
    npm_packages astro@5 @astrojs/starlight@0.36
    fill
    ln -s ../node_modules .
    echo '{"type": "module"}' >package.json
    cat >astro.config.mjs <<'JS'
import starlight from "@astrojs/starlight";
import options from "./starlight.json";
export default { site: "https://site.test", integrations: [starlight(options)] };
JS
    cat >src/content.config.ts <<'JS'
import { defineCollection } from "astro:content";
import { docsLoader } from "@astrojs/starlight/loaders";
import { docsSchema } from "@astrojs/starlight/schema";
export const collections = { docs: defineCollection({ loader: docsLoader(), schema: docsSchema() }) };
JS
    astro build
    mv dist "$WWW"
}

build_once
