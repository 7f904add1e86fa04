#!/bin/bash
# machina.sh PORT: a stargazers' board on django-machina, which guests may read but not write to.
# Administrator: admin / loopback-only.
. "$(dirname "$0")/common.sh"
use_django

build() {
    python_packages django-machina==1.3.1 'Django==5.2.*' Whoosh==2.7.4 waitress whitenoise
    build_django
}

build_once
serve_django
