<?php
// Make the edits in content.json, and print the rows of the truth.
use MediaWiki\MediaWikiServices;

require getenv('MW_INSTALL_PATH') . '/maintenance/Maintenance.php';

class Fill extends Maintenance {
    public function execute() {
        $services = MediaWikiServices::getInstance();
        $edits = json_decode(file_get_contents(getenv('SITE') . '/content.json'));
        foreach ($edits as $number => [$title, $text, $author]) {
            MWTimestamp::setFakeTime(strtotime('2024-01-08 09:00 UTC') + $number * 100000);
            $user = User::newFromName($author);
            if (!$user->isRegistered()) {
                $user->addToDatabase();
            }
            $page = $services->getWikiPageFactory()->newFromTitle(Title::newFromText($title));
            $status = $page->doUserEditContent(new WikitextContent($text), $user, '');
            if (!$status->isOK()) {
                $this->fatalError("$title: $status");
            }
            DeferredUpdates::doUpdates();
        }

        $home = Title::newMainPage();
        $kinds = [
            NS_MAIN => 'article', NS_TALK => 'talk', NS_USER => 'user', NS_PROJECT => 'article',
            NS_CATEGORY => 'category', NS_MEDIAWIKI => 'optional',
        ];
        foreach ($this->getDB(DB_PRIMARY)->select('page', '*', ['page_namespace' => array_keys($kinds)]) as $record) {
            $title = Title::newFromRow($record);
            $parents = match (true) {
                $title->isMainPage() => [],
                $title->isTalkPage() => [$title->getSubjectPage()],
                $title->isSubpage() => [$title->getBaseTitle()],
                $title->inNamespace(NS_USER) => [$home, SpecialPage::getTitleFor('Listusers')],
                default => array_map('Title::newFromText', array_keys($title->getParentCategories())) ?: [$home],
            };
            $this->rows($title, $parents, $kinds[$title->getNamespace()]);
        }
        $index = SpecialPage::getTitleFor('Specialpages');
        $this->rows($index, [$home], 'optional');
        foreach ($services->getSpecialPageFactory()->getUsablePages(new User()) as $special) {
            $this->rows($special->getPageTitle(), [$home, $index], 'optional');
        }
    }

    private function rows($title, $parents, $kind) {
        foreach ($parents as $parent) {
            echo rawurldecode($title->getLocalURL()), "\t", rawurldecode($parent->getLocalURL()), "\t$kind\n";
        }
    }
}

$maintClass = Fill::class;
require RUN_MAINTENANCE_IF_MAIN;
