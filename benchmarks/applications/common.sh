# Sourced by each NAME.sh, which defines `build`, calls `build_once` and then execs its server.
set -euo pipefail
PORT=${1:?usage: $0 PORT}
HERE=$(cd "$(dirname "$0")" && pwd)
NAME=$(basename "$0" .sh)
export SITE=${XDG_CACHE_HOME:-$HOME/.cache}/sitemapper-sites/$NAME
export PASSWORD=loopback-only PYTHONDONTWRITEBYTECODE=1
PATH=$SITE/venv/bin:$PATH
# What ../generators/content.py needs.
CONTENT_PACKAGES=(Faker==37.12.0 anyascii==0.3.3)

debian_packages() {
    [ "$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" = installed ] && return
    apt-get -o DPkg::Lock::Timeout=600 -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 -qy --no-install-recommends install "$@"
}

python_packages() {
    python3 -m venv "$SITE/venv"
    "$SITE/venv/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# `build` runs in an empty $SITE and leaves its rows in the file `rows`. They become truth.tsv last,
# so an interrupted build starts again.
build_once() {
    mkdir -p "$SITE"
    exec 9>"$SITE.lock"
    flock 9
    if [ ! -e "$SITE/truth.tsv" ]; then
        rm -rf "$SITE"
        mkdir "$SITE"
        cd "$SITE"
        build >&2
        LC_ALL=C sort -u -o rows rows
        mv rows truth.tsv
    fi
    exec 9>&-
    cd "$SITE"
}

# A Django project made of django_NAME/ (settings, urls, fill, templates) and django_common.py.
use_django() {
    export PYTHONPATH=$HERE:$HERE/../generators DJANGO_SETTINGS_MODULE=django_$NAME.settings
}

fill_django() {
    django-admin migrate --verbosity 0
    DJANGO_SUPERUSER_PASSWORD=$PASSWORD django-admin createsuperuser --no-input --username admin --email admin@example.org
    python -m "django_$NAME.fill" >rows
    django-admin collectstatic --no-input --verbosity 0
}

# For a project with a Haystack search index.
build_django() {
    fill_django
    django-admin rebuild_index --noinput --verbosity 0
}

serve_django() {
    exec waitress-serve --listen "127.0.0.1:$PORT" --call django.core.wsgi:get_wsgi_application 2>server.log
}

# Run a Python script of this folder that imports ../generators/content.py.
content_script() {
    PYTHONPATH=$HERE/../generators python "$HERE/$1" "${@:2}"
}

# For a script that runs several processes and so cannot exec: they stop when the script does.
in_background() {
    trap stop_background EXIT
    "$@" 9>&- &
}

stop_background() {
    local running
    running=$(jobs -pr)
    [ -z "$running" ] || kill $running
    wait
}

# Wait until a command succeeds. Fail if the last background process ends first.
wait_until() {
    until "$@" >/dev/null 2>&1; do
        kill -0 $!
        sleep 0.2
    done
}

# An application in a browser. Its sources are in the folder NAME, with _ for -, and its fill.mjs writes the content.
npm_application() {
    cp -r "$HERE/${NAME//-/_}/." "$HERE/npm_common.mjs" .
    echo '{"private": true, "type": "module"}' >package.json
    npm install --save-exact --no-audit --no-fund --ignore-scripts --loglevel=error "$@"
    node fill.mjs >rows
}

# serve_static FOLDER [--fallback]
serve_static() {
    exec node "$HERE/static_server.mjs" "$PORT" "$@" 2>server.log
}
