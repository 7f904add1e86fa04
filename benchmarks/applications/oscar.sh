#!/bin/bash
# oscar.sh PORT: a kitchen shop on django-oscar, with nested categories, reviews, an offer and Whoosh's facets.
# Administrator: admin@example.org / loopback-only.
. "$(dirname "$0")/common.sh"
use_django

build() {
    python_packages 'django-oscar[sorl-thumbnail]==4.2.1' 'Django==5.2.*' 'django-treebeard==7.*' \
        Whoosh==2.7.4 waitress whitenoise
    build_django
}

build_once
serve_django
