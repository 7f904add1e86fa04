#!/bin/bash
# A Japanese blog on Hexo, with its Landscape theme.
. "$(dirname "$0")/common.sh"

build() {
    npm_packages hexo@7 hexo-generator-{index,archive,category,tag} hexo-renderer-{ejs,marked,stylus} hexo-theme-landscape@1
    fill
    printf 'language: ja\ntheme: landscape\n' >>_config.yml
    build_hexo
}

build_once
