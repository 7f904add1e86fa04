#!/bin/bash
# The GIMP manual.
. "$(dirname "$0")/common.sh"
packaged gimp-help-ru usr/share/gimp/2.0/help/ru
finish /index.html up --blind attributes
