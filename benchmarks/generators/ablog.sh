#!/bin/bash
# An Italian blog with a few pages on Sphinx and ABlog, with the Alabaster theme.
. "$(dirname "$0")/common.sh"

build() {
    python_packages ablog==0.11.12 'Sphinx==8.1.*'
    fill
    cat >>conf.py <<'PY'
extensions = ["ablog"]
language = "it"
post_date_format = "%Y-%m-%d"
html_copy_source = False
blocks = ("postcard", "recentposts", "tagcloud", "categories", "authors", "archives")
html_sidebars = {"**": ["about.html", "navigation.html", *(f"ablog/{name}.html" for name in blocks)]}
PY
    sphinx-build -q -b dirhtml -d .doctrees . "$WWW"
}

build_once
