#!/bin/bash
# The PostgreSQL manual.
. "$(dirname "$0")/common.sh"
packaged postgresql-doc-15=15.18-0+deb12u1 usr/share/doc/postgresql-doc-15/html
finish /index.html up --blind anchors
