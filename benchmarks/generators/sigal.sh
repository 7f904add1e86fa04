#!/bin/bash
# A Danish photo gallery on sigal, with nested albums.
. "$(dirname "$0")/common.sh"

build() {
    python_packages sigal==2.5
    fill
    printf 'theme = "colorbox"\nhtml_language = "da"\n' >>sigal.conf.py
    sigal build --quiet --ncpu 1 pictures "$WWW"
}

build_once
