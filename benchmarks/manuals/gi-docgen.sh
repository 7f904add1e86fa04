#!/bin/bash
# The Libadwaita reference.
. "$(dirname "$0")/common.sh"
packaged libadwaita-1-doc usr/share/doc/libadwaita-1
finish /index.html gi_docgen
