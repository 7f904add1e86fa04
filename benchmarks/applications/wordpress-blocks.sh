#!/bin/bash
# wordpress-blocks.sh PORT: a WordPress blog with a block theme, /%postname%/ permalinks and posts on the front page.
# Administrator: admin / loopback-only.
. "$(dirname "$0")/common.sh"
THEME=twentytwentythree LOCALE=en_US
. "$HERE/wordpress/serve.sh"
