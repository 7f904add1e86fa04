#!/bin/bash
# The gnuplot manual.
. "$(dirname "$0")/common.sh"
packaged gnuplot-doc usr/share/doc/gnuplot/htmldocs
finish /index.html latex2html
