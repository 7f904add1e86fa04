#!/bin/bash
# A German blog on Pelican, with its notmyidea theme.
. "$(dirname "$0")/common.sh"

build() {
    python_packages 'pelican[markdown]==4.11.0'
    fill
    cat >>pelicanconf.py <<'PY'
SITEURL = "https://site.test"
DEFAULT_LANG = "de"
TIMEZONE = "UTC"
DEFAULT_DATE_FORMAT = "%d.%m.%Y"
DEFAULT_PAGINATION = 8
PY
    pelican --quiet content -s pelicanconf.py -o "$WWW"
}

build_once
