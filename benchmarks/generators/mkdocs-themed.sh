#!/bin/bash
# An English manual on Material for MkDocs, whose menu does not follow its folders.
. "$(dirname "$0")/common.sh"

build() {
    python_packages mkdocs==1.6.1 mkdocs-material==9.7.0
    fill
    mkdocs build --quiet --site-dir "$WWW"
}

build_once
