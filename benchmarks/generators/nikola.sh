#!/bin/bash
# A Spanish blog on Nikola, with its bootblog4 theme and nested categories.
. "$(dirname "$0")/common.sh"

build() {
    python_packages Nikola==8.3.3 ruamel.yaml
    fill
    cat >>conf.py <<'PY'
BLOG_AUTHOR = "editor"
BLOG_DESCRIPTION = BLOG_TITLE
SITE_URL = "https://site.test/"
DEFAULT_LANG = "es"
TRANSLATIONS = {"es": ""}
THEME = "bootblog4"
POSTS = (("posts/*.md", "posts", "post.tmpl"),)
PAGES = (("pages/*.md", "pages", "page.tmpl"),)
COMPILERS = {"markdown": [".md"]}
CATEGORY_ALLOW_HIERARCHIES = True
CATEGORY_PATH, CATEGORY_PREFIX, TAG_PATH = "secciones", "", "etiquetas"
INDEX_TEASERS = True
COMMENT_SYSTEM = ""
COPY_SOURCES = SHOW_SOURCELINK = False
PY
    nikola build --quiet
    mv output "$WWW"
}

build_once
