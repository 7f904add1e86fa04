#!/bin/bash
# The Eigen documentation.
. "$(dirname "$0")/common.sh"
packaged libeigen3-doc usr/share/doc/libeigen3-dev/html
rm -r www/unsupported
finish /index.html doxygen
