#!/bin/bash
# cartridge.sh PORT: a shop with company pages and a blog on Cartridge and Mezzanine, in Ukrainian.
. "$(dirname "$0")/common.sh"
debian_packages locales-all
use_django

build() {
    python_packages Cartridge==1.3.4 Mezzanine==6.1.1 'setuptools<80' waitress whitenoise "${CONTENT_PACKAGES[@]}"
    fill_django
}

build_once
serve_django
