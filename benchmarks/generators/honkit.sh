#!/bin/bash
# A Czech book on HonKit.
. "$(dirname "$0")/common.sh"

build() {
    npm_packages honkit@6
    fill
    honkit build --log warn . "$WWW"
}

build_once
