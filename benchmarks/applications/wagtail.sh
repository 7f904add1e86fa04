#!/bin/bash
# wagtail.sh PORT: a company site with news on Wagtail CRX, in English.
. "$(dirname "$0")/common.sh"
use_django

build() {
    python_packages coderedcms==6.0.0 waitress whitenoise "${CONTENT_PACKAGES[@]}"
    fill_django
}

build_once
serve_django
