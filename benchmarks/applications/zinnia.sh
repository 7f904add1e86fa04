#!/bin/bash
# zinnia.sh PORT: an Italian blog on Zinnia, with subcategories, tags, authors and archives by year, month and day.
. "$(dirname "$0")/common.sh"
use_django

build() {
    python_packages --no-compile django-blog-zinnia==0.20 Django==2.2.28 django-contrib-comments==2.0.0 \
        django-mptt==0.11.0 django-js-asset==1.2.3 django-tagging==0.5.0 django-xmlrpc==0.1.8 \
        pyparsing==2.4.7 whitenoise==5.3.0 waitress==3.0.2 "${CONTENT_PACKAGES[@]}"
    local zinnia=(venv/lib/python3*/site-packages/zinnia)
    # Python 3.11 refuses this flag inside a pattern, and it is the default.
    sed -i 's/(?u)//' "$zinnia"/urls/*.py
    # Show the same "random" posts on every request.
    sed -i "s/order_by('?')/order_by('slug')/" "$zinnia"/templatetags/zinnia.py
    fill_django
}

build_once
# Zinnia's absolute links take their host from the database.
python -c 'import sqlite3, sys
with sqlite3.connect("db.sqlite3") as db: db.execute("UPDATE django_site SET domain = ?", sys.argv[1:])' "127.0.0.1:$PORT"
serve_django
