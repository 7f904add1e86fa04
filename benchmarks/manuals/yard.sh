#!/bin/bash
# The reference of YARD itself.
. "$(dirname "$0")/common.sh"
installed yard
yard doc --quiet --no-save --output-dir www "$(dirname "$(gem which yard)")/**/*.rb"
finish /index.html ruby
