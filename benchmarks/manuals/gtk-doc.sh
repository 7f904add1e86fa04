#!/bin/bash
# The GIO reference.
. "$(dirname "$0")/common.sh"
packaged libglib2.0-doc usr/share/gtk-doc/html/gio
finish /index.html up --blind anchors
