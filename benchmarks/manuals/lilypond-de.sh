#!/bin/bash
# LilyPond's notation reference.
. "$(dirname "$0")/common.sh"
packaged lilypond-doc-html-de usr/share/doc/lilypond/html/Documentation/notation
finish /index.de.html up --blind attributes
