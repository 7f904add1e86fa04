#!/bin/bash
# docsify.sh PORT: a backup tool's manual on Docsify, with hash routing, a sidebar and search. It has no accounts.
# The text links to two missing pages and a missing heading, and shows a missing image.
. "$(dirname "$0")/common.sh"

build() {
    npm_application docsify@4.13.1
    mkdir public/vendor
    cp node_modules/docsify/lib/{docsify.min.js,plugins/search.min.js} public/vendor
    # The theme imports web fonts.
    sed -E 's/@import url\([^)]*\);//g' node_modules/docsify/lib/themes/vue.css >public/vendor/vue.css
}

build_once
serve_static public
