#!/bin/bash
# Rust by Example.
. "$(dirname "$0")/common.sh"
packaged rust-doc usr/share/doc/rust-doc/html/rust-by-example
finish /index.html mdbook
