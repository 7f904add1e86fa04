#!/bin/bash
# The Debian Administrator's Handbook.
. "$(dirname "$0")/common.sh"
packaged debian-handbook=11.20220922 usr/share/doc/debian-handbook/html/en-US
finish /index.html up --blind anchors
