#!/bin/bash
# dokuwiki.sh PORT: a sailing club's DokuWiki, in nested namespaces. Administrator: admin / loopback-only.
# One link leads to the unwritten page boats:dinghies:moth, and no page's text links to attic_sale.
. "$(dirname "$0")/common.sh"
debian_packages php-cli php-xml php-mbstring dokuwiki

build() {
    mkdir -p conf data/{attic,cache,index,locks,log,media,media_attic,media_meta,meta,pages,tmp}
    echo "<?php define('DOKU_CONF', __DIR__ . '/conf/');" >preload.php
    cat >conf/local.php <<'PHP'
<?php
$conf['title'] = 'Mere Sailing Club';
$conf['savedir'] = getenv('SITE') . '/data';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
PHP
    printf '*\t@ALL\t1\n*\t@user\t8\n' >conf/acl.auth.php
    php -r 'echo "admin:", password_hash(getenv("PASSWORD"), PASSWORD_BCRYPT), ":Admin:admin@example.org:admin,user\n";' \
        >conf/users.auth.php
    php "$HERE/dokuwiki_fill.php" >rows
}

build_once
exec php -d "auto_prepend_file=$SITE/preload.php" -d opcache.enable_cli=1 \
    -S "127.0.0.1:$PORT" -t /usr/share/dokuwiki 2>server.log
