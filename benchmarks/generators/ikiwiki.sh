#!/bin/bash
# A Polish wiki on ikiwiki, with subpages, tags and backlinks.
. "$(dirname "$0")/common.sh"

build() {
    debian_packages ikiwiki libtimedate-perl liblocale-gettext-perl locales-all
    fill
    ikiwiki --wikiname Wiki --url https://site.test/ --plugin tag --plugin theme --set theme=actiontabs \
        --set tagbase=tags --set locale=pl_PL.UTF-8 --no-discussion wiki "$WWW"
}

build_once
