#!/bin/bash
# A German manual and blog on Quarto, with a sidebar for each item of the main menu. Needs micromamba.
. "$(dirname "$0")/common.sh"
START=/index.html

build() {
    [ -x "$SITE/quarto/bin/quarto" ] || micromamba create -qy -p "$SITE/quarto" -c conda-forge quarto=1.9.38
    fill
    # Quarto skips every source below a hidden folder, such as ~/.cache.
    COPY=$(mktemp -d)
    trap 'rm -rf "$COPY"' EXIT
    cp -r . "$COPY"
    micromamba run -p "$SITE/quarto" quarto render "$COPY" --quiet
    test -e "$COPY/_site$START"
    mv "$COPY/_site" "$WWW"
}

build_once
