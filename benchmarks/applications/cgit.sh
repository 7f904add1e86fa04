#!/bin/bash
# cgit.sh PORT: a cgit with four small repositories in two sections, served by lighttpd. It has no accounts.
. "$(dirname "$0")/common.sh"
debian_packages git lighttpd
[ -e /usr/lib/cgit/cgit.cgi ] || debian_packages cgit=1.2.3+git20221219.50.91f2590+git2.39.1-1

build() {
    python_packages --no-compile "${CONTENT_PACKAGES[@]}"
    # A setting applies only to the repositories after it, which the fill script appends.
    cat >cgitrc <<CFG
virtual-root=/
css=/cgit-css/cgit.css
logo=/cgit-css/cgit.png
root-readme=$SITE/about.html
readme=:README.html
enable-blame=1
enable-http-clone=0
# The stock footer has the time, which would make each crawl differ.
footer=/dev/null
CFG
    content_script cgit_fill.py >rows
    # Keep a crawl short. Files at commits, and the blame and history of the branch, stay open to it.
    {
        echo 'User-agent: *'
        printf 'Disallow: /*.git/%s\n' {plain,patch,atom}/ {about,blame,diff,log,refs}/'*?' \
            '?' 'commit/*?h=' 'commit/*.*?' 'tree/*?h=' '*&'
    } >robots.txt
}

build_once
cat >lighttpd.conf <<CFG
server.bind = "127.0.0.1"
server.port = $PORT
server.document-root = "$SITE"
server.modules = ("mod_alias", "mod_setenv", "mod_cgi")
mimetype.assign = (".css" => "text/css", ".png" => "image/png", ".txt" => "text/plain")
alias.url = (
    "/cgit-css/" => "/usr/share/cgit/",
    "/favicon.ico" => "/usr/share/cgit/favicon.ico",
    "/robots.txt" => "$SITE/robots.txt",
    "" => "/usr/lib/cgit/cgit.cgi",
)
cgi.assign = (".cgi" => "")
setenv.add-environment = ("CGIT_CONFIG" => "$SITE/cgitrc")
CFG
exec /usr/sbin/lighttpd -D -f lighttpd.conf 2>server.log
