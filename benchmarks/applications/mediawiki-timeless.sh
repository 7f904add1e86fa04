#!/bin/bash
# mediawiki-timeless.sh PORT: a German MediaWiki with the Timeless skin: articles in nested categories, and subpages.
# As on Wikipedia, pages are at /wiki/ and robots.txt disallows the scripts at /w/ and each page's tools.
# Administrator: admin / loopback-only.
. "$(dirname "$0")/common.sh"
debian_packages php-cli php-sqlite3 php-intl php-xml php-mbstring mediawiki
export PORT MW_INSTALL_PATH=/usr/share/mediawiki MW_CONFIG_FILE=$SITE/LocalSettings.php

maintain() {
    php "$MW_INSTALL_PATH/maintenance/$1.php" "${@:2}" >>build.log
}

build() {
    python_packages "${CONTENT_PACKAGES[@]}"
    mkdir www cache
    ln -s "$MW_INSTALL_PATH" www/w
    echo "<?php chdir('$MW_INSTALL_PATH'); require 'index.php';" >www/index.php
    cat >www/robots.txt <<'ROBOTS'
User-agent: *
Disallow: /w/
Disallow: /wiki/Spezial:Linkliste/
Disallow: /wiki/Spezial:%C3%84nderungen_an_verlinkten_Seiten/
ROBOTS
    maintain install --dbtype sqlite --dbpath "$SITE/db" --confpath "$SITE" --lang de --skins Timeless \
        --server "http://127.0.0.1:$PORT" --scriptpath /w --pass "$PASSWORD" Heimatwiki admin
    cat >>LocalSettings.php <<'PHP'
$wgServer = 'http://127.0.0.1:' . getenv('PORT');
$wgArticlePath = '/wiki/$1';
$wgMainPageIsDomainRoot = true;
$wgDefaultSkin = 'timeless';
$wgNamespacesWithSubpages[NS_MAIN] = true;
$wgGroupPermissions['*']['edit'] = false;
$wgCacheDirectory = getenv('SITE') . '/cache';
$wgEnableEmail = $wgPingback = $wgUseInstantCommons = false;
$wgJobRunRate = 0;
PHP
    content_script mediawiki_timeless/content_json.py >content.json
    php "$HERE/mediawiki_timeless/fill.php" >rows
    maintain runJobs
}

build_once
exec php -d opcache.enable_cli=1 -S "127.0.0.1:$PORT" -t www 2>server.log
