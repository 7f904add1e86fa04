#!/bin/bash
# The Racket reference.
. "$(dirname "$0")/common.sh"
packaged racket-doc usr/share/doc/racket/reference
finish /index.html scribble
