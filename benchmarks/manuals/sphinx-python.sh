#!/bin/bash
# The Python documentation.
. "$(dirname "$0")/common.sh"
packaged python3.11-doc=3.11.2-6+deb12u8 usr/share/doc/python3.11/html
finish /index.html up --blind anchors
