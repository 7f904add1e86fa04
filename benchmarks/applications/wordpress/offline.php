<?php
// Send no request and no mail, and show no avatars from another host.
add_filter('pre_http_request', fn() => new WP_Error('offline', 'This site makes no requests.'));
add_filter('pre_wp_mail', '__return_false');
add_filter('pre_option_show_avatars', '__return_zero');
// PHP's own server takes the "1.0" in an oEmbed URL for a file's extension, and answers 404.
remove_action('wp_head', 'wp_oembed_add_discovery_links');
