#!/bin/bash
# Eight Boost libraries and the documentation tools.
. "$(dirname "$0")/common.sh"
packaged libboost1.74-doc usr/share/doc/libboost1.74-doc/doc/html
keep='index|libraries|tools|boostbook|quickbook|intrusive|program_options|circular_buffer|date_time|signals2|lockfree|heap|property_tree'
find www -regextype egrep -name "*.html" ! -regex "www/(boost/)?($keep)[./].*" -delete
finish /index.html up --blind attributes
