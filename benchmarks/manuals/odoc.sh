#!/bin/bash
# The reference of OCaml's calendar library.
. "$(dirname "$0")/common.sh"
packaged libcalendar-ocaml-doc usr/share/doc/libcalendar-ocaml/_html
finish /index.html folders
