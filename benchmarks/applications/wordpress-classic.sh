#!/bin/bash
# wordpress-classic.sh PORT: a WordPress site with a classic theme, ?p= links, a static front page and a blog page.
# Administrator: admin / loopback-only.
. "$(dirname "$0")/common.sh"
THEME=twentytwentyone LOCALE=fr_FR
. "$HERE/wordpress/serve.sh"
