#!/bin/bash
# spirit.sh PORT: a forum with subcategories on Spirit, in Spanish.
. "$(dirname "$0")/common.sh"
use_django

build() {
    python_packages django-spirit==0.14.3 waitress whitenoise "${CONTENT_PACKAGES[@]}"
    build_django
}

build_once
serve_django
