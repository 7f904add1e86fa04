#!/bin/bash
# moin.sh PORT: a MoinMoin 2 wiki with Danish text: nested pages, tags and revisions. It has no accounts.
. "$(dirname "$0")/common.sh"
export MOINCFG=$SITE/wikiconfig.py PYTHONHASHSEED=0

build() {
    python_packages moin==2.0.0b5 Flask==3.1.3 Werkzeug==3.1.9 flatland==1.0.0 emeraldtree==0.12.0 \
        waitress==3.0.2 "${CONTENT_PACKAGES[@]}"
    local moin=(venv/lib/python3*/site-packages/moin)
    # Keep a crawl short: replace the delay of 20 seconds in robots.txt, and close some views of every page.
    sed -i 's|^Crawl-delay: 20$|Disallow: /+meta/\nDisallow: /+highlight/\nDisallow: /*@itemid/|' \
        "$moin/apps/frontend/views.py"
    env -u MOINCFG moin create-instance
    sed -i "s/^SECRET_KEY = .*/SECRET_KEY = '$PASSWORD'/; s/My MoinMoin/Vidensbanken/" wikiconfig.py
    moin index-create
    content_script moin_fill.py >rows
    moin index-optimize
}

build_once
exec waitress-serve --threads 1 --listen "127.0.0.1:$PORT" --call moin.app:create_app 2>server.log
