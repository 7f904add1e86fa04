#!/bin/bash
# wiki.sh PORT: nested articles on django-wiki, in German.
. "$(dirname "$0")/common.sh"
use_django

build() {
    python_packages wiki==0.13.0 waitress whitenoise "${CONTENT_PACKAGES[@]}"
    fill_django
}

build_once
serve_django
