#!/bin/bash
# The reference of Rust's alloc crate.
. "$(dirname "$0")/common.sh"
packaged rust-doc usr/share/doc/rust-doc/html/alloc
finish /index.html folders
