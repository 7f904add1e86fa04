# Sourced by wordpress-*.sh, which set THEME and the LOCALE of the content. Each site has its own copy of
# WordPress and its own MariaDB, which listens only on a socket in the site's folder.
debian_packages php-cli php-mysql php-xml php-mbstring mariadb-server wordpress "wordpress-theme-$THEME"
export PORT THEME
DATABASE=(--no-defaults "--datadir=$SITE/db" "--user=$(id -un)" --innodb-log-file-size=8M)

start_database() {
    in_background /usr/sbin/mariadbd "${DATABASE[@]}" --skip-networking --skip-grant-tables \
        --innodb-flush-log-at-trx-commit=0 "--socket=$SITE/db.sock" "--log-error=$SITE/db.log"
    wait_until mariadb-admin --no-defaults "--socket=$SITE/db.sock" ping
}

build() {
    python_packages "${CONTENT_PACKAGES[@]}"
    cp -rL /usr/share/wordpress www
    cp "$HERE/wordpress/wp-config.php" www
    mkdir www/wp-content/mu-plugins
    cp "$HERE/wordpress/offline.php" www/wp-content/mu-plugins
    content_script wordpress/content_json.py "$NAME" "$LOCALE" >content.json
    mariadb-install-db "${DATABASE[@]}" --skip-test-db >build.log
    start_database
    mariadb --no-defaults "--socket=$SITE/db.sock" -e 'CREATE DATABASE wordpress'
    php "$HERE/wordpress/install.php"
    php "$HERE/wordpress/fill.php" >rows
    stop_background
}

build_once
start_database
in_background php -d opcache.enable_cli=1 -S "127.0.0.1:$PORT" -t www 2>server.log
wait -n
