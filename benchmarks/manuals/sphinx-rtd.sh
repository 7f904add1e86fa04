#!/bin/bash
# The Cyrus SASL documentation.
. "$(dirname "$0")/common.sh"
packaged cyrus-sasl2-doc usr/share/doc/cyrus-sasl2-doc
finish /index.html sphinx
