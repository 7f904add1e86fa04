<?php
// Write the wiki's pages, then print a row for each page that DokuWiki finds in its data folder.
require getenv('SITE') . '/preload.php';
define('NOSESSION', true);
$_SERVER += ['HTTP_HOST' => '127.0.0.1', 'SERVER_PORT' => 80];
require '/usr/share/dokuwiki/inc/init.php';

// DokuWiki marks a page noindex for five days after an edit, so every revision is dated in the past.
function revise($id, $text) {
    global $conf;
    static $time = 1700000000;
    $time += 3600;
    $change = implode("\t", [$time, '127.0.0.1', page_exists($id) ? 'E' : 'C', $id, 'admin', '', '', strlen($text)]);
    foreach ([wikiFN($id), wikiFN($id, $time)] as $file) {
        io_saveFile($file, $text);
        touch($file, $time);
    }
    foreach ([metaFN($id, '.changes'), $conf['changelog']] as $log) io_saveFile($log, "$change\n", true);
}

function heading($id) {
    return ucfirst(strtr(noNS(noNS($id) == 'start' ? (getNS($id) ?: 'welcome') : $id), '_', ' '));
}

$namespaces = [
    '' => 'boats:start racing:start training:start club:start contact directions',
    'boats' => 'dinghies:start keelboats:start storage insurance',
    'boats:dinghies' => 'optimist topper wayfarer mirror',
    'boats:keelboats' => 'squib dragon flying_fifteen',
    'racing' => 'results:start flags handicaps protests',
    'racing:results' => 'spring_series summer_regatta frostbite',
    'training' => 'knots capsize_drill reefing tides',
    'club' => 'history committee fees galley_rota',
];
$extras = [
    'boats:dinghies:topper' => 'Faster sailors move on to the [[moth]].',
    'boats:dinghies:mirror' => 'Practise the [[training:capsize_drill#in_practice|capsize drill]] first.',
    'racing:handicaps' => 'The [[boats:dinghies:wayfarer]] is our scratch boat.',
    'boats:storage' => 'A berth is included in the [[club:fees]].',
];
foreach ($namespaces as $namespace => $names) {
    $ids = array_map(fn($name) => ltrim("$namespace:$name", ':'), explode(' ', $names));
    $start = ltrim("$namespace:start", ':');
    $list = implode(array_map(fn($id) => "  * [[:$id|" . heading($id) . "]]\n", $ids));
    revise($start, '====== ' . heading($start) . " ======\n\n$list");
    foreach ($ids as $n => $id) {
        if (noNS($id) == 'start') continue;
        $title = heading($id);
        $text = "====== $title ======\n\nWhat members should know on this subject: $title.\n";
        if ($n % 3 == 0) revise($id, $text);
        revise($id, "$text\n===== In practice =====\n\nAsk the officer of the day. " . ($extras[$id] ?? '') . "\n");
    }
}
revise('attic_sale', "====== Attic sale ======\n\nOld sails, free to a good home.\n");

// A page lies under the start page of its namespace.
$pages = [];
search($pages, $conf['datadir'], 'search_allpages', ['skipacl' => true]);
foreach (array_column($pages, 'id') as $id) {
    idx_addPage($id);
    $isStart = noNS($id) == 'start';
    $above = $isStart ? getNS(getNS($id)) : getNS($id);
    $kind = $id == 'start' ? 'home-duplicate' : ($isStart ? 'namespace' : 'page');
    if ($id == 'attic_sale') $kind .= '-orphan';
    echo "/doku.php?id=$id\t", $above ? "/doku.php?id=$above:start" : '', "\t$kind\n";
}
echo "/\t\thome\n";
foreach (['index', 'recent', 'login', 'login&sectok=', 'register', 'resendpwd'] as $action)
    echo "/doku.php?id=start&do=$action\t\tservice-orphan\n";
