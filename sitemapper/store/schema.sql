-- The crawl database. The views at the end are its interface, and docs/database.md describes them.
-- The tables may change with any release; see FORMAT_VERSION in schema.py.
--
-- A column marked "packed" holds JSON or plain text: as TEXT if it is short, or else as a zstd BLOB.

-- Every crawl that was ever begun in this file.
CREATE TABLE crawl_log (
    id       INTEGER PRIMARY KEY,
    -- 'unfinished', 'failed', 'kept' with all its rows, or 'dropped' but for this row.
    state    TEXT NOT NULL,
    start    TEXT NOT NULL,
    started  TEXT,
    finished TEXT,
    complete INTEGER,
    pages    INTEGER,
    errors   INTEGER,
    warnings INTEGER,
    -- Its options, and what it learned by comparing pages, as JSON.
    facts    TEXT
);


-- WHAT EACH KEPT CRAWL RECORDED

-- A URL gets its row when it is first mentioned, and the columns from `position` on with its outcome.
CREATE TABLE resources (
    id                INTEGER PRIMARY KEY,
    crawl             INTEGER NOT NULL REFERENCES crawl_log,
    url               TEXT NOT NULL,
    -- The order of the items.
    position          INTEGER,
    -- The fields of the item, in items.py.
    kind              TEXT,
    verdict           TEXT,
    reason            TEXT,
    status            INTEGER,
    detail            TEXT,
    redirect_to       TEXT,
    content_type      TEXT,
    title             TEXT,
    canonical         TEXT,
    noindex           INTEGER,
    modified          TEXT,
    -- The fields of its FetchNotes.
    size              INTEGER,
    seconds           REAL,
    fetched           REAL,
    redirect_fragment TEXT,
    digest            INTEGER,
    links_digest      INTEGER,
    is_html           INTEGER,
    has_scripts       INTEGER,
    sets_cookie       INTEGER,
    ends_session      INTEGER,
    needed_cookie     INTEGER,
    etag              TEXT,
    last_modified     TEXT,
    directives        TEXT,
    asks_password     INTEGER,
    offers_logout     INTEGER,
    asks_text         INTEGER,
    UNIQUE (url, crawl)
);

-- What a page or a style sheet holds that is only ever read whole.
CREATE TABLE structures (
    resource    INTEGER PRIMARY KEY REFERENCES resources,
    -- 0 if its links were recorded and not followed, as in a crawl of a list.
    is_followed INTEGER NOT NULL,
    -- The ids of the distinct resources that it links to and that it loads, as little-endian uint32.
    pages       BLOB NOT NULL,
    assets      BLOB NOT NULL,
    -- Packed, or NULL if empty.
    link_hints  BLOB,
    fragments   BLOB,
    anchors     BLOB,
    outline     BLOB,
    fingerprint BLOB,
    records     BLOB
);

-- What an HTML page says: the fields of Content, in model/content.py.
CREATE TABLE contents (
    page        INTEGER PRIMARY KEY REFERENCES resources,
    language    TEXT NOT NULL,
    description TEXT NOT NULL,
    h1          TEXT,
    words       INTEGER NOT NULL,
    digest      INTEGER NOT NULL,
    prose_words INTEGER,
    -- Packed.
    text        BLOB NOT NULL
);

-- A page's canonical URLs, translations, images and faulty markup. model/content.py lists the kinds.
CREATE TABLE markup (
    page     INTEGER NOT NULL REFERENCES resources,
    position INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    url      TEXT NOT NULL,
    detail   TEXT NOT NULL,
    line     INTEGER NOT NULL,
    region   TEXT NOT NULL,
    PRIMARY KEY (page, position)
) WITHOUT ROWID;

-- What `extract` found on a page, in order. A field that was given up has one row, with the cause.
CREATE TABLE field_values (
    page     INTEGER NOT NULL REFERENCES resources,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    value    TEXT,
    failure  TEXT,
    PRIMARY KEY (page, position)
) WITHOUT ROWID;

-- With `keep_html`: each page's source in UTF-8, packed.
CREATE TABLE sources (page INTEGER PRIMARY KEY REFERENCES resources, html BLOB NOT NULL);

-- A page's links are cut into lists. A list that many pages have, such as a menu, is stored once.
CREATE TABLE page_lists (
    page         INTEGER NOT NULL REFERENCES resources,
    position     INTEGER NOT NULL,
    list         INTEGER NOT NULL,
    is_asset     INTEGER NOT NULL,
    region       TEXT NOT NULL,
    first_line   INTEGER NOT NULL,
    first_column INTEGER NOT NULL,
    PRIMARY KEY (page, position)
) WITHOUT ROWID;

CREATE TABLE list_links (
    list          INTEGER NOT NULL,
    position      INTEGER NOT NULL,
    target        INTEGER NOT NULL REFERENCES resources,
    href          TEXT NOT NULL,
    text          TEXT NOT NULL,
    element       TEXT NOT NULL,
    line_offset   INTEGER NOT NULL,
    column_offset INTEGER NOT NULL,
    nofollow      INTEGER NOT NULL,
    -- `ignore_args` took its query parameters off.
    is_cut        INTEGER NOT NULL,
    PRIMARY KEY (list, position)
) WITHOUT ROWID;

-- These two would slow a crawl down, so they are dropped as one begins and made again as it ends.
CREATE INDEX page_lists_by_list ON page_lists (list);
CREATE INDEX list_links_by_target ON list_links (target);

-- What an unfinished crawl asked for only to test the site, so that it need not ask again. Each is JSON.
CREATE TABLE probes (url TEXT PRIMARY KEY, resource TEXT NOT NULL);


-- WHAT WAS WORKED OUT FROM THE LAST FINISHED CRAWL

-- The fields of UrlResult, in analysis/url_results.py.
CREATE TABLE url_results (
    resource          INTEGER PRIMARY KEY REFERENCES resources,
    url               TEXT NOT NULL UNIQUE,
    verdict           TEXT NOT NULL,
    reason            TEXT,
    redirect_to       TEXT,
    indexable         INTEGER,
    why_not_indexable TEXT,
    depth             INTEGER,
    via               TEXT,
    inlinks           INTEGER NOT NULL,
    outlinks          INTEGER,
    in_map            INTEGER NOT NULL,
    parent            TEXT,
    section           TEXT,
    type              TEXT,
    visits            INTEGER
);

-- Pages of a local folder that the site itself calls by another address, such as /x for x.html.
CREATE TABLE respellings (stored TEXT PRIMARY KEY, url TEXT NOT NULL) WITHOUT ROWID;

-- Links that most pages have, with this very text, outside any region that markup names.
CREATE TABLE template_links (
    target INTEGER NOT NULL REFERENCES resources,
    text   TEXT NOT NULL,
    PRIMARY KEY (target, text)
) WITHOUT ROWID;

CREATE TABLE finding_results (
    id       INTEGER PRIMARY KEY,
    rule     TEXT NOT NULL,
    severity TEXT NOT NULL,
    url      TEXT NOT NULL,
    subject  TEXT NOT NULL,
    detail   TEXT NOT NULL,
    -- The subject and the detail in words, or else the rule's title.
    message  TEXT NOT NULL
);

-- A finding that is about a page as a whole has none.
CREATE TABLE finding_uses (
    finding     INTEGER NOT NULL REFERENCES finding_results,
    position    INTEGER NOT NULL,
    page        TEXT NOT NULL,
    line        INTEGER NOT NULL,
    text        TEXT NOT NULL,
    "column"    INTEGER NOT NULL,
    source_file TEXT NOT NULL,
    source_line INTEGER NOT NULL,
    region      TEXT NOT NULL,
    PRIMARY KEY (finding, position)
) WITHOUT ROWID;


-- THE INTERFACE. A missing value is NULL, and never empty text. Later releases only add columns, at the end.

CREATE VIEW crawls AS
SELECT id, start, started, finished, complete, pages, errors, warnings
FROM crawl_log;

CREATE VIEW urls AS
SELECT
    result.url,
    resource.kind,
    result.verdict,
    result.reason,
    resource.status,
    nullif(resource.content_type, '') AS content_type,
    resource.size,
    resource.seconds,
    result.redirect_to,
    nullif(resource.title, '') AS title,
    nullif(content.description, '') AS description,
    nullif(content.h1, '') AS h1,
    content.words,
    nullif(content.language, '') AS language,
    resource.modified,
    resource.canonical,
    result.indexable,
    result.why_not_indexable,
    result.depth,
    result.via,
    result.inlinks,
    result.outlinks,
    result.in_map,
    result.parent,
    result.section,
    result.type,
    result.visits
FROM url_results AS result
JOIN resources AS resource ON resource.id = result.resource
LEFT JOIN contents AS content ON content.page = result.resource;

CREATE VIEW links AS
SELECT
    page.url AS page,
    target.url,
    -- A route is part of its page's URL, and its anchor follows a second #.
    nullif(CASE
        WHEN link.href GLOB '*#[/!]*#*' OR (instr(target.url, '#') AND link.href GLOB '*#[/!]*') THEN substr(
            substr(link.href, instr(link.href, '#') + 1),
            nullif(instr(substr(link.href, instr(link.href, '#') + 1), '#'), 0) + 1
        )
        ELSE substr(link.href, nullif(instr(link.href, '#'), 0) + 1)
    END, '') AS fragment,
    nullif(link.text, '') AS text,
    link.element,
    -- The cast lets it be compared with text, as a column can be; Datasette's filters are text.
    CAST(nullif(place.first_line + link.line_offset, 0) AS INTEGER) AS line,
    CASE
        WHEN place.region = 'content' AND NOT place.is_asset AND EXISTS (
            SELECT 1 FROM template_links AS same WHERE same.target = link.target AND same.text = link.text
        ) THEN 'navigation'
        ELSE place.region
    END AS region,
    link.nofollow
FROM url_results AS page
JOIN page_lists AS place ON place.page = page.resource
JOIN list_links AS link ON link.list = place.list
JOIN resources AS target ON target.id = link.target;

CREATE VIEW findings AS
SELECT
    finding.rule,
    finding.severity,
    coalesce(about.url, finding.url) AS url,
    finding.message AS detail,
    coalesce(place.url, used.page, about.url, finding.url) AS page,
    CAST(nullif(used.line, 0) AS INTEGER) AS line
FROM finding_results AS finding
LEFT JOIN finding_uses AS used ON used.finding = finding.id
LEFT JOIN respellings AS about ON about.stored = finding.url
LEFT JOIN respellings AS place ON place.stored = used.page;

CREATE VIEW fields AS
SELECT page.url, field.name, field.value
FROM url_results AS page
JOIN field_values AS field ON field.page = page.resource
WHERE field.value IS NOT NULL;

CREATE VIEW raw_values AS
SELECT page.url, replace(substr(fact.kind, length('raw-') + 1), '-', '_') AS name, nullif(fact.detail, '') AS value
FROM url_results AS page
JOIN markup AS fact ON fact.page = page.resource
WHERE fact.kind GLOB 'raw-*';
