# Sourced by each NAME.sh, which defines `build` and calls `build_once`.
set -euo pipefail
HERE=$(cd "$(dirname "$0")" && pwd)
NAME=$(basename "$0" .sh)
export SITE=${XDG_CACHE_HOME:-$HOME/.cache}/sitemapper-sites/$NAME
export WWW=$SITE/www PYTHONDONTWRITEBYTECODE=1 LC_ALL=C.UTF-8 TZ=UTC
export ASTRO_TELEMETRY_DISABLED=1 DO_NOT_TRACK=1 NO_UPDATE_NOTIFIER=1 npm_config_update_notifier=false CI=1
PATH=$SITE/venv/bin:$SITE/node_modules/.bin:$PATH

debian_packages() {
    [ "$(dpkg-query -Wf '${db:Status-Status}\n' "${@%=*}" 2>&1 | sort -u)" = installed ] && return
    apt-get -o DPkg::Lock::Timeout=600 -qq update
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 -qy --no-install-recommends install "$@"
}

# The content maker takes its words from Faker, so their version is fixed.
python_packages() {
    [ -x "$SITE/venv/bin/pip" ] || python3 -m venv "$SITE/venv"
    "$SITE/venv/bin/pip" install --quiet --no-compile --disable-pip-version-check Faker==37.12.0 anyascii==0.3.3 "$@"
}

npm_packages() {
    npm install --prefix "$SITE" --silent --no-audit --no-fund --no-package-lock --ignore-scripts "$@"
}

# Writes the generator's sources into the current folder, and the truth into `rows`.
fill() {
    python_packages
    python "$HERE/fill.py" "$NAME" >"$SITE/rows"
}

# Hexo finds its plugins through the package.json beside its sources.
build_hexo() {
    ln -s ../node_modules .
    sed '1s/{/{"hexo": {"version": "7"},/' ../package.json >package.json
    hexo generate --silent
    mv public "$WWW"
}

# `build` runs in an empty $SITE/source and writes $WWW. The rows become truth.tsv last,
# so an interrupted build starts again.
build_once() {
    mkdir -p "$SITE"
    exec 9>"$SITE.lock"
    flock 9
    [ -e "$SITE/truth.tsv" ] && return
    rm -rf "$SITE/source" "$WWW"
    mkdir "$SITE/source"
    cd "$SITE/source"
    build >&2
    echo "${START:-/}" >"$SITE/start"
    LC_ALL=C sort -u -o "$SITE/rows" "$SITE/rows"
    mv "$SITE/rows" "$SITE/truth.tsv"
}
