#!/bin/bash
# The Qt Widgets reference.
. "$(dirname "$0")/common.sh"
packaged qtbase5-doc-html usr/share/qt5/doc/qtwidgets
finish /qtwidgets-index.html qdoc
