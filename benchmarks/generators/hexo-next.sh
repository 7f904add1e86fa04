#!/bin/bash
# A Chinese blog on Hexo, with the NexT theme.
. "$(dirname "$0")/common.sh"

build() {
    npm_packages hexo@7 hexo-generator-{index,archive,category,tag} hexo-renderer-{ejs,marked,stylus} hexo-theme-next@8
    fill
    printf 'language: zh-CN\ntheme: next\npermalink: posts/:number.html\n' >>_config.yml
    build_hexo
}

build_once
