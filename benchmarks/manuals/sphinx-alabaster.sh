#!/bin/bash
# The xarray documentation.
. "$(dirname "$0")/common.sh"
packaged python-xarray-doc usr/share/doc/python-xarray-doc/html
finish /index.html sphinx
