#!/bin/bash
# A Russian manual on VitePress, with a sidebar for each section.
. "$(dirname "$0")/common.sh"

build() {
    npm_packages vitepress@1
    fill
    vitepress build --outDir "$WWW"
}

build_once
