#!/bin/bash
# The Octave manual.
. "$(dirname "$0")/common.sh"
packaged octave-doc usr/share/doc/octave/octave.html
finish /index.html up --blind anchors
