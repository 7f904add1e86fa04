# Sourced by each NAME.sh. Stops if the site is built already, and otherwise goes on in an empty $SITE.
# truth.tsv is written last, so an interrupted build starts again.
set -euo pipefail
HERE=$(cd "$(dirname "$0")" && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/sitemapper-sites
SITE=$CACHE/$(basename "$0" .sh)
export LC_ALL=C.UTF-8
mkdir -p "$CACHE"
exec 9>"$SITE.lock"
flock 9
[ -e "$SITE/truth.tsv" ] && exit
rm -rf "$SITE"
mkdir -p "$SITE/www"
cd "$SITE"

# unpack PACKAGE[=VERSION]: a Debian package's files, in work/.
unpack() {
    mkdir -p work
    (cd work && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$1" && dpkg-deb -x "${1%=*}"_*.deb .)
}

# packaged PACKAGE FOLDER: a folder of a Debian package becomes www/.
packaged() {
    unpack "$1"
    cp -a "work/$2/." www
}

installed() {
    [ "$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" = installed ] && return
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 -qy --no-install-recommends install "$@"
}

# finish START SOURCE [--blind HOW]: see truth.py.
finish() {
    echo "$1" >start
    rm -rf work
    find www -type l -delete
    python3 "$HERE/truth.py" "$@" >rows
    mv rows truth.tsv
}
