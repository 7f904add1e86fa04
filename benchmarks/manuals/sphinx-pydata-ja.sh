#!/bin/bash
# The Groonga documentation.
. "$(dirname "$0")/common.sh"
packaged groonga-doc usr/share/doc/groonga-doc/ja/html
finish /index.html numbered
