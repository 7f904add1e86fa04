#!/bin/bash
# The Pandoc library reference.
. "$(dirname "$0")/common.sh"
packaged libghc-pandoc-doc usr/share/doc/libghc-pandoc-doc/html
finish /index.html haddock
