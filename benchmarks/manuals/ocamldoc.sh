#!/bin/bash
# The reference of Eliom's server side.
. "$(dirname "$0")/common.sh"
packaged libeliom-ocaml-doc usr/share/doc/libeliom-ocaml-doc/server/api.docdir
finish /index.html ocamldoc --blind attributes
