<?php
// Fill WordPress from content.json, and print the rows of the truth.
$_SERVER['HTTP_HOST'] = '127.0.0.1';
require 'www/wp-load.php';
wp_set_current_user(1);
$site = json_decode(file_get_contents('content.json'));
$blocks = wp_is_block_theme();

function or_fail($result) {
    return is_wp_error($result) ? throw new Exception($result->get_error_message()) : $result;
}

// Stored links are relative, so that the site can be served on any port.
function path($url) {
    return wp_make_link_relative($url);
}

function row($url, $parents, $kind) {
    foreach ((array) $parents as $parent) {
        echo path($url), "\t", path($parent), "\t$kind\n";
    }
}

function add_post($type, $fields) {
    $defaults = ['post_type' => $type, 'post_status' => 'publish', 'post_date' => '2023-01-02 09:00:00'];
    return or_fail(wp_insert_post(wp_slash($fields + $defaults), true));
}

function block($name, $attributes = [], $inner = '') {
    return get_comment_delimited_block_content("core/$name", $attributes, $inner);
}

function heading($text) {
    return block('heading', [], "<h2>$text</h2>");
}

function group($inner, $attributes = []) {
    return block('group', $attributes, "<div class=\"wp-block-group\">$inner</div>");
}

// Content. $ids maps the ids in content.json to those of WordPress.
update_option('blogname', $site->title);
update_option('blogdescription', $site->tagline);
$ids = [0 => 0];
$users = [];
foreach ($site->authors as $login => $name) {
    $users[$login] = or_fail(wp_insert_user([
        'user_login' => $login, 'user_pass' => getenv('PASSWORD'), 'user_email' => "$login@example.org",
        'display_name' => $name, 'description' => $site->biographies->$login, 'role' => 'author',
    ]));
}
foreach (['category' => $site->categories, 'post_tag' => $site->tags] as $taxonomy => $terms) {
    foreach ($terms as $term) {
        $fields = ['slug' => $term->slug, 'parent' => $ids[$term->parent]];
        $ids[$term->id] = or_fail(wp_insert_term($term->title, $taxonomy, $fields))['term_id'];
    }
}
$pages = $blocks ? $site->pages : [$site->front, $site->blog, ...$site->pages];
foreach ($pages as $order => $page) {
    $ids[$page->id] = add_post('page', [
        'post_title' => $page->title, 'post_name' => $page->slug, 'post_parent' => $ids[$page->parent],
        'menu_order' => $order,
    ]);
}
foreach ($site->posts as $post) {
    $ids[$post->id] = add_post('post', [
        'post_title' => $post->title, 'post_name' => $post->slug, 'post_date' => $post->date,
        'post_author' => $users[$post->author], 'post_category' => [$ids[$post->parent]],
        'tags_input' => array_map(fn($tag) => $ids[$tag], $post->tags),
    ]);
    foreach ($post->comments as $comment) {
        wp_insert_comment([
            'comment_post_ID' => $ids[$post->id], 'comment_author' => $comment->name,
            'comment_content' => $comment->text, 'comment_date' => $comment->date,
        ]);
    }
}
foreach ([...$pages, ...$site->posts] as $page) {
    $html = preg_replace_callback('/@(\d+)/', fn($m) => path(get_permalink($ids[$m[1]])), $page->html);
    $wpdb->update($wpdb->posts, ['post_content' => $html], ['ID' => $ids[$page->id]]);
    clean_post_cache($ids[$page->id]);
}

// The main menu, the widgets and the front page.
$children = fn($id) => get_pages(['parent' => $id, 'sort_column' => 'menu_order']);
$top_categories = get_categories(['parent' => 0]);
$tops = ['/'];
if ($blocks) {
    $link = fn($label, $url, $inner = '') =>
        block($inner ? 'navigation-submenu' : 'navigation-link', ['label' => $label, 'url' => path($url)], $inner);
    $page_link = fn($page, $inner = '') => $link($page->post_title, get_permalink($page), $inner);
    $items = [
        ...array_map(fn($term) => $link($term->name, get_term_link($term)), $top_categories),
        ...array_map(fn($page) => $page_link($page, implode(array_map($page_link, $children($page->ID)))), $children(0)),
    ];
    $menu = add_post('wp_navigation', ['post_title' => 'Main', 'post_content' => implode($items)]);
    // This version has no block that links to an author.
    $authors = '';
    foreach ($users as $login => $id) {
        $authors .= '<li><a href="' . path(get_author_posts_url($id)) . "\">{$site->authors->$login}</a></li>";
    }
    $columns = array_map(fn($inner) => block('column', [], "<div class=\"wp-block-column\">$inner</div>"), [
        heading('Recent Posts') . block('latest-posts'),
        heading('Categories') . block('categories', ['showHierarchy' => true]),
        heading('Archives') . block('archives', ['type' => 'yearly']) . block('archives'),
        heading('Authors') . block('list', [], "<ul>$authors</ul>"),
    ]);
    $columns = block('columns', ['align' => 'wide'], '<div class="wp-block-columns alignwide">' . implode($columns) . '</div>');
    $original = fn($part) => file_get_contents(get_theme_file_path("parts/$part.html"));
    $parts = [
        'header' => str_replace('wp:navigation {', "wp:navigation {\"ref\":$menu,", $original('header')),
        'footer' => group($columns, ['layout' => ['type' => 'constrained']]) . $original('footer'),
    ];
    foreach ($parts as $part => $html) {
        $id = add_post('wp_template_part', ['post_title' => $part, 'post_name' => $part, 'post_content' => $html]);
        wp_set_object_terms($id, get_stylesheet(), 'wp_theme');
        wp_set_object_terms($id, $part, 'wp_template_part_area');
    }
} else {
    update_option('show_on_front', 'page');
    update_option('page_on_front', $ids[$site->front->id]);
    update_option('page_for_posts', $ids[$site->blog->id]);
    $tops[] = get_permalink($ids[$site->blog->id]);
    $menu = or_fail(wp_create_nav_menu('Main'));
    $add = fn($page, $parent = 0) => or_fail(wp_update_nav_menu_item($menu, 0, [
        'menu-item-type' => 'post_type', 'menu-item-object' => 'page', 'menu-item-object-id' => $page->ID,
        'menu-item-parent-id' => $parent, 'menu-item-status' => 'publish',
    ]));
    foreach ($children(0) as $page) {
        $item = $add($page);
        foreach ($children($page->ID) as $child) {
            $add($child, $item);
        }
    }
    set_theme_mod('nav_menu_locations', ['primary' => $menu]);
    $widgets = [
        'search' => [], 'recent-posts' => ['number' => 5], 'recent-comments' => ['number' => 3],
        'categories' => ['hierarchical' => 1, 'count' => 1], 'archives' => [], 'meta' => [],
    ];
    foreach ($widgets as $name => $settings) {
        update_option("widget_$name", [2 => $settings + ['title' => ''], '_multiwidget' => 1]);
    }
    wp_set_sidebars_widgets(['sidebar-1' => array_map(fn($name) => "$name-2", array_keys($widgets))]);
}
flush_rewrite_rules(false);

// The truth.
foreach (get_pages(['exclude' => get_option('page_on_front')]) as $page) {
    $kind = $page->ID == get_option('page_for_posts') ? 'list' : 'page';
    row(get_permalink($page), $page->post_parent ? get_permalink($page->post_parent) : '/', $kind);
}
foreach (get_categories() as $term) {
    row(get_term_link($term), $term->parent ? get_term_link($term->parent) : $tops, 'category');
}
foreach (get_tags() as $term) {
    row(get_term_link($term), $tops, 'tag');
}
foreach (get_posts(['numberposts' => -1]) as $post) {
    row(get_permalink($post), array_map('get_term_link', get_the_category($post->ID)), 'post');
    row(get_author_posts_url($post->post_author), $tops, 'author');
    [$year, $month] = explode('-', $post->post_date);
    // Only the block theme's footer links to years.
    $years = $blocks ? [get_year_link($year)] : [];
    row(get_month_link($year, $month), [...$tops, ...$years], 'date');
    foreach ($years as $url) {
        row($url, $tops, 'date');
    }
}
row(wp_login_url(), '/', 'optional');
row(wp_lostpassword_url(), ['/', wp_login_url()], 'optional');
