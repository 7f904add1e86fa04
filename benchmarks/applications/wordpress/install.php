<?php
// Install WordPress with the theme $THEME and no sample content. The theme's code loads in the next process.
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';

function wp_install_defaults() {}

require 'www/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('WordPress', 'admin', 'admin@example.org', true, '', getenv('PASSWORD'));
update_option('template', getenv('THEME'));
update_option('stylesheet', getenv('THEME'));
update_option('permalink_structure', wp_get_theme(getenv('THEME'))->is_block_theme() ? '/%postname%/' : '');
