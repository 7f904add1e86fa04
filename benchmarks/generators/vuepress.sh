#!/bin/bash
# A Vietnamese manual on VuePress 1, whose sidebar shows only the open group.
. "$(dirname "$0")/common.sh"

build() {
    npm_packages vuepress@1.9
    fill
    NODE_OPTIONS=--openssl-legacy-provider vuepress build --silent --dest "$WWW" .
}

build_once
