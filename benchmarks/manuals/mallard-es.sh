#!/bin/bash
# The GNOME desktop help.
. "$(dirname "$0")/common.sh"
installed yelp-tools
unpack gnome-user-docs
yelp-build html -o www "$SITE/work/usr/share/help/es/gnome-help/"
finish /index.html mallard
