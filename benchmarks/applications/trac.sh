#!/bin/bash
# trac.sh PORT: a Trac with a German interface: wiki, tickets, milestones and the manual that Trac ships.
# Administrator: admin / loopback-only, by HTTP Basic authentication at /login.
. "$(dirname "$0")/common.sh"

build() {
    python_packages Trac==1.6 Babel 'setuptools<80'
    trac-admin project initenv Wetterstation sqlite:db/trac.db >build.log
    trac-admin project config set trac default_language de
    trac-admin project permission add admin TRAC_ADMIN
    echo "admin:{SHA}$(printf %s "$PASSWORD" | openssl sha1 -binary | base64)" >htpasswd
    python "$HERE/trac_fill.py" project >rows
}

build_once
exec tracd --single-env --hostname 127.0.0.1 --port "$PORT" --basic-auth "*,$SITE/htpasswd,Trac" project 2>server.log
