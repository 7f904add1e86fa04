#!/bin/bash
# The Erlang/OTP documentation, without wx and Jinterface.
. "$(dirname "$0")/common.sh"
packaged erlang-doc usr/share/doc/erlang-doc
rm -r www/lib/{wx,jinterface}-*
finish /doc/index.html erlang
