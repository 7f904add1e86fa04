#!/bin/bash
# vue-directory.sh PORT: a town's directory on Vue, Vue Router and Element Plus, with hash routing, in German.
# It has no accounts. Broken links stand on /#/ueber-uns and on the page of the last event.
. "$(dirname "$0")/common.sh"

build() {
    npm_application vue@3.5.22 vue-router@4.6.3 element-plus@2.11.5 vite@6.4.1 @vitejs/plugin-vue@5.2.4
    node_modules/.bin/vite build --logLevel error
}

build_once
serve_static dist
