#!/bin/bash
# An English manual and blog on Docusaurus, whose sidebar does not follow its folders.
. "$(dirname "$0")/common.sh"

build() {
    # --before fixes the versions of the indirect dependencies.
    npm_packages --before 2025-11-01 @docusaurus/{core,preset-classic}@3.9.2 react{,-dom}@19.2.0
    fill
    ln -s ../node_modules .
    echo '{}' >package.json
    docusaurus build --no-minify --out-dir "$WWW"
}

build_once
