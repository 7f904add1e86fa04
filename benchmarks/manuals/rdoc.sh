#!/bin/bash
# The reference of the RubyGems library.
. "$(dirname "$0")/common.sh"
installed ruby ruby-rubygems
rdoc --quiet --force-output --op "$SITE/www" --root /usr/lib/ruby/vendor_ruby /usr/lib/ruby/vendor_ruby/rubygems{,.rb}
finish /index.html ruby
