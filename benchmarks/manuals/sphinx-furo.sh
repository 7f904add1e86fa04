#!/bin/bash
# The SymPy documentation.
. "$(dirname "$0")/common.sh"
packaged python-sympy-doc usr/share/doc/python-sympy-doc/html
finish /index.html sphinx
