#!/bin/bash
# A Dutch manual on MkDocs, with its readthedocs theme.
. "$(dirname "$0")/common.sh"

build() {
    python_packages 'mkdocs[i18n]==1.6.1' mkdocs-section-index==0.3.10
    fill
    mkdocs build --quiet --site-dir "$WWW"
}

build_once
