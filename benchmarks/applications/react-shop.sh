#!/bin/bash
# react-shop.sh PORT: a shop with a journal on React, React Router and MUI, with browser history. It has no accounts.
# Broken links stand on /about, in the last journal post and on the third page of /categories/garden.
. "$(dirname "$0")/common.sh"

build() {
    npm_application react@19.2.0 react-dom@19.2.0 react-router@7.9.4 @mui/material@7.3.4 \
        @emotion/react@11.14.0 @emotion/styled@11.14.1 esbuild@0.25.11
    node_modules/.bin/esbuild src/main.jsx --bundle --minify --splitting --format=esm --jsx=automatic \
        --outdir=public/assets --log-level=warning
}

build_once
serve_static public --fallback
