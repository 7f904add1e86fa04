#!/bin/bash
# forge.sh PORT: a Gitea with four users, an organisation and three small repositories. Needs micromamba.
# Administrator: admin / loopback-only.
. "$(dirname "$0")/common.sh"
PATH=$SITE/gitea/bin:$PATH
export GITEA_WORK_DIR=$SITE TZ=UTC

# The arguments are the lines that say where to listen.
configure() {
    mkdir -p custom/conf
    cat >custom/conf/app.ini <<INI
APP_NAME = Forge
RUN_USER = $(id -un)
; The other builders need root, so this one has to allow it. Gitea listens only on loopback.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
$(printf '%s\n' "$@")
ROOT_URL = http://127.0.0.1:$PORT/
DISABLE_SSH = true
OFFLINE_MODE = true
GRACEFUL_HAMMER_TIME = 1s
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[repository]
DISABLED_REPO_UNITS = repo.projects,repo.packages,repo.actions
DISABLE_DOWNLOAD_SOURCE_ARCHIVES = true
[packages]
ENABLED = false
[actions]
ENABLED = false
[api]
ENABLE_SWAGGER = false
[openid]
ENABLE_OPENID_SIGNIN = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
INI
}

build() {
    micromamba create -qy -p "$SITE/gitea" -c conda-forge gitea=1.25.5
    python_packages "${CONTENT_PACKAGES[@]}"
    configure 'PROTOCOL = http+unix' "HTTP_ADDR = $SITE/gitea.sock"
    # Keep a crawl short. Files at commits and tags, and the blame and history of the branch, stay open to it.
    mkdir custom/public
    {
        echo 'User-agent: *'
        printf 'Disallow: /*/*/%s\n' raw/ compare/ find/ {blame,commits}/{commit,tag}/ 'pulls?' 'commit/*?' 'src/*?'
    } >custom/public/robots.txt
    gitea migrate >build.log
    gitea admin user create --admin --username admin --password "$PASSWORD" --email admin@example.org >>build.log
    in_background gitea web >>build.log
    wait_until test -S gitea.sock
    content_script forge_fill.py >rows
    stop_background
    content_script forge_fill.py dates
}

build_once
configure 'HTTP_ADDR = 127.0.0.1' "HTTP_PORT = $PORT"
exec gitea web >server.log 2>&1
