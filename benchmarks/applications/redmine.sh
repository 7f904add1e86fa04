#!/bin/bash
# redmine.sh PORT: a Polish Redmine with projects and subprojects, their issues, versions, news, wikis and forums.
. "$(dirname "$0")/common.sh"
[ -e /usr/share/redmine/config.ru ] || debian_packages redmine=5.0.4-5+deb12u1 redmine-sqlite
debian_packages thin
# Debian's Redmine keeps its data in /usr/share/redmine/instances/$REDMINE_INSTANCE.
export REDMINE_INSTANCE=../../../..$SITE RAILS_ENV=production RAILS_SERVE_STATIC_FILES=1 LC_ALL=C.UTF-8 TZ=UTC

build() {
    python_packages --no-compile "${CONTENT_PACKAGES[@]}"
    mkdir -p config files log tmp public/plugin_assets
    echo "production: {adapter: sqlite3, database: '$SITE/db.sqlite3'}" >config/database.yml
    echo "$PASSWORD-$PASSWORD-$PASSWORD" >config/secret_key.txt
    content_script redmine_content.py >content.json
    (cd /usr/share/redmine && ruby "$HERE/redmine_fill.rb" "$SITE/content.json") >rows
    # Redmine's own robots.txt closes each project's issues, but leaves thousands of sorted lists open.
    {
        echo 'User-agent: *'
        printf 'Disallow: /*%s\n' {sort,set_filter,per_page,query_id}= .{pdf,csv,atom,txt} \
            activity issues/{gantt,calendar,report} search login account/
    } >public/robots.txt
    cat >config.ru <<RUBY
use Rack::Static, urls: ['/robots.txt'], root: '$SITE/public'
require '/usr/share/redmine/config/environment'
run Rails.application
RUBY
}

build_once
exec thin start --chdir /usr/share/redmine --rackup "$SITE/config.ru" --environment production \
    --address 127.0.0.1 --port "$PORT" &>server.log
