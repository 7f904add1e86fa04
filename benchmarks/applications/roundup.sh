#!/bin/bash
# roundup.sh PORT: Roundup's classic issue tracker with a French interface. Administrator: admin / loopback-only.
. "$(dirname "$0")/common.sh"

configure() { sed -i -E "0,/^#?$1 =.*/s||$1 = $2|" tracker/config.ini; }

build() {
    python_packages roundup==2.6.0 waitress
    roundup-admin -i tracker install classic sqlite \
        "tracker_web=http://127.0.0.1/,mail_domain=example.org,mail_host=127.0.0.1,mail_debug=$SITE/mail.log" >build.log
    configure language fr
    configure use_browser_language no
    roundup-admin -i tracker initialise "$PASSWORD"
    python "$HERE/roundup_fill.py" tracker >rows
    cat >application.py <<'PYTHON'
from roundup.cgi.wsgi_handler import RequestDispatcher
application = RequestDispatcher("tracker")
PYTHON
}

build_once
configure web "http://127.0.0.1:$PORT/"
exec waitress-serve --listen "127.0.0.1:$PORT" application:application 2>server.log
