#!/bin/bash
# The Twisted reference, without four of its packages.
. "$(dirname "$0")/common.sh"
packaged twisted-doc usr/share/doc/twisted-doc/html/api
rm www/twisted.{conch,words,mail,internet}.*html
finish /index.html pydoctor
