#!/bin/bash
# A French blog on Jekyll, with its Minima theme and the archives and paginate plugins.
# Minima 2 has no templates for these plugins, so they are added here.
. "$(dirname "$0")/common.sh"

build() {
    debian_packages jekyll jekyll-theme-minima ruby-jekyll-{archives,paginate}
    fill
    cat >>_config.yml <<'YAML'
url: https://site.test
lang: fr
theme: minima
permalink: /:year/:month/:title/
paginate: 8
plugins: [jekyll-archives, jekyll-paginate, jekyll-feed, jekyll-seo-tag]
jekyll-archives:
  enabled: [categories, tags]
  layout: archive
  permalinks: {category: /categories/:name/, tag: /tags/:name/}
YAML
    mkdir _layouts _includes
    cat >_includes/posts.html <<'HTML'
<ul class="post-list">{% for post in include.posts %}
<li><span class="post-meta">{{ post.date | date: "%d/%m/%Y" }}</span>
<h3><a class="post-link" href="{{ post.url }}">{{ post.title }}</a></h3></li>{% endfor %}</ul>
HTML
    printf -- '---\nlayout: page\n---\n{%% include posts.html posts=page.posts %%}\n' >_layouts/archive.html
    cat >_layouts/filed.html <<'HTML'
---
layout: post
---
{{ content }}
<p class="post-meta">Publié dans
{% for name in page.categories %}<a href="/categories/{{ name | slugify }}/">{{ name }}</a>{% endfor %}.
Mots-clés : {% for name in page.tags %}<a href="/tags/{{ name | slugify }}/">{{ name }}</a> {% endfor %}</p>
HTML
    cat >categories.html <<'HTML'
---
{layout: page, title: Rubriques, permalink: /categories/}
---
<ul>{% for pair in site.categories %}
<li><a href="/categories/{{ pair[0] | slugify }}/">{{ pair[0] }}</a> ({{ pair[1].size }})</li>{% endfor %}</ul>
HTML
    cat >>index.html <<'HTML'
{% include posts.html posts=paginator.posts %}
{% if paginator.previous_page %}<a href="{{ paginator.previous_page_path }}">Articles plus récents</a>{% endif %}
{% if paginator.next_page %}<a href="{{ paginator.next_page_path }}">Articles plus anciens</a>{% endif %}
HTML
    jekyll build --quiet --destination "$WWW"
}

build_once
