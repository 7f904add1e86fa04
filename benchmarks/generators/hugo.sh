#!/bin/bash
# An English company site on Hugo, minified, with flat URLs and no trails. Hugo has no theme of its own.
. "$(dirname "$0")/common.sh"

build() {
    debian_packages hugo=0.111.3-1
    fill
    cat >>config.yaml <<'YAML'
baseURL: https://site.test/
paginate: 8
taxonomies: {tag: tags}
disableKinds: [RSS]
YAML
    mkdir -p layouts/{_default,news,partials}
    cat >layouts/_default/baseof.html <<'HTML'
<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><title>{{ if not .IsHome }}{{ .Title }} | {{ end }}{{ site.Title }}</title></head>
<body>
<header><a class="logo" href="/">{{ site.Title }}</a>
<nav><ul>{{ range site.Menus.main }}<li><a href="{{ .URL }}">{{ .Name }}</a></li>{{ end }}</ul></nav></header>
<main><h1>{{ .Title }}</h1>{{ .Content }}{{ block "main" . }}{{ end }}</main>
<footer><ul>{{ range site.Menus.footer }}<li><a href="{{ .URL }}">{{ .Name }}</a></li>{{ end }}</ul>
<p>© {{ site.Title }}</p></footer>
</body>
</html>
HTML
    cat >layouts/partials/cards.html <<'HTML'
<div class="cards">{{ range . }}
<div class="card"><h3><a href="{{ .RelPermalink }}">{{ .Title }}</a></h3><p>{{ .Description }}</p></div>{{ end }}</div>
HTML
    cat >layouts/index.html <<'HTML'
{{ define "main" }}<h2>Latest news</h2>{{ partial "cards" (first 3 (site.GetPage "/news").Pages) }}{{ end }}
HTML
    cat >layouts/_default/list.html <<'HTML'
{{ define "main" }}{{ partial "cards" .Pages }}{{ end }}
HTML
    cat >layouts/_default/single.html <<'HTML'
{{ define "main" }}{{ if eq .Section "news" }}
<p class="meta"><time>{{ .Date.Format "2 January 2006" }}</time>
{{ range .GetTerms "tags" }}<a class="tag" href="{{ .RelPermalink }}">{{ .Title }}</a> {{ end }}</p>
{{ with .PrevInSection }}<a href="{{ .RelPermalink }}">← {{ .Title }}</a>{{ end }}
{{ with .NextInSection }}<a href="{{ .RelPermalink }}">{{ .Title }} →</a>{{ end }}
{{ end }}{{ end }}
HTML
    tee layouts/_default/term.html >layouts/news/list.html <<'HTML'
{{ define "main" }}{{ partial "cards" .Paginator.Pages }}
{{ template "_internal/pagination.html" . }}
<p><a href="/tags/">All topics</a></p>{{ end }}
HTML
    cat >layouts/_default/terms.html <<'HTML'
{{ define "main" }}<ul>{{ range .Pages.ByTitle }}
<li><a href="{{ .RelPermalink }}">{{ .Title }}</a> ({{ len .Pages }})</li>{{ end }}</ul>{{ end }}
HTML
    hugo --minify --destination "$WWW"
}

build_once
