-- Any change here needs a new FORMAT in mod.rs. Times are milliseconds since 1970.

-- JSON documents: `state` and `definitions`.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- What is known to need reading from the service. A sync is whole when this is empty.
CREATE TABLE due (part INTEGER, id INTEGER, PRIMARY KEY (part, id)) WITHOUT ROWID;

-- Every answer during a sync says how much is due, which would be slow to count each time.
CREATE TABLE due_counts (part INTEGER PRIMARY KEY, count INTEGER);
INSERT INTO due_counts VALUES (0, 0), (1, 0), (2, 0);
CREATE TRIGGER marked AFTER INSERT ON due BEGIN
    UPDATE due_counts SET count = count + 1 WHERE part = new.part;
END;
CREATE TRIGGER unmarked AFTER DELETE ON due BEGIN
    UPDATE due_counts SET count = count - 1 WHERE part = old.part;
END;

-- Items that are kept although no project's filter admits them.
CREATE TABLE pinned (id INTEGER PRIMARY KEY);

-- The items that were last stored or removed, for the columns that WIQL keeps in memory.
CREATE TABLE changes (stamp INTEGER PRIMARY KEY, id INTEGER);

-- An item is spread over four tables, so that a scan reads only what it needs.
-- First, the common fields. A missing text is ''.
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    rev INTEGER,
    project TEXT COLLATE NOCASE,
    type TEXT COLLATE NOCASE,
    state TEXT COLLATE NOCASE,
    title TEXT COLLATE NOCASE,
    area TEXT COLLATE NOCASE,
    iteration TEXT COLLATE NOCASE,
    assignee TEXT COLLATE NOCASE, -- the address
    assignee_name TEXT COLLATE NOCASE,
    tags TEXT COLLATE NOCASE, -- joined by commas
    priority INTEGER,
    points NUMERIC,
    parent INTEGER,
    created INTEGER,
    changed INTEGER,
    closed INTEGER
);
CREATE INDEX items_by_parent ON items (parent) WHERE parent IS NOT NULL;
CREATE INDEX items_by_changed ON items (changed);
CREATE INDEX items_by_assignee ON items (assignee);
CREATE INDEX items_by_kind ON items (project, type, state);
CREATE INDEX items_by_area ON items (area);
CREATE INDEX items_by_iteration ON items (iteration);

-- Every field but long text, as JSONB by reference name. An identity is `["Name <address>"]`.
CREATE TABLE fields (id INTEGER PRIMARY KEY, json BLOB);

-- The rest, as a JSON work item: long text as it was written, and relations.
CREATE TABLE bodies (id INTEGER PRIMARY KEY, json TEXT);

-- Plain text, for grep and the search index.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY,
    title TEXT,
    description TEXT,
    acceptance_criteria TEXT,
    dev_notes TEXT,
    notes TEXT,
    other TEXT, -- the remaining text fields, and the names of attachments
    files TEXT -- JSON: attachments and inline images, if any
);

-- The whole identity behind each `Name <address>`.
CREATE TABLE people (label TEXT PRIMARY KEY, json TEXT) WITHOUT ROWID;

CREATE TABLE links (
    source INTEGER, target INTEGER, rel TEXT,
    PRIMARY KEY (source, target, rel)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (target);

-- An item's comments as they were written, and then each as plain text.
CREATE TABLE discussions (item INTEGER PRIMARY KEY, json TEXT);
CREATE TABLE comments (
    item INTEGER, position INTEGER, author TEXT, created INTEGER, text TEXT,
    PRIMARY KEY (item, position)
) WITHOUT ROWID;

-- The state at every revision. A history is whole when it has as many rows as the item's `rev`.
CREATE TABLE revisions (
    item INTEGER, rev INTEGER, state TEXT, changed INTEGER, author TEXT,
    PRIMARY KEY (item, rev)
) WITHOUT ROWID;

CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    project TEXT COLLATE NOCASE,
    wiki TEXT,
    wiki_name TEXT COLLATE NOCASE,
    path TEXT,
    title TEXT,
    version TEXT,
    updated TEXT,
    content TEXT,
    UNIQUE (wiki, path)
);
CREATE INDEX pages_by_path ON pages (path COLLATE NOCASE);

-- In the index of a data folder, a hash of the line that each item came from.
CREATE TABLE lines (id INTEGER PRIMARY KEY, hash INTEGER);

-- See index/mod.rs. Both are given text from words.rs.
CREATE VIRTUAL TABLE search USING fts5 (
    facets, title, tags, body, comments,
    content = '', contentless_delete = 1, tokenize = "ascii tokenchars '#+'"
);
CREATE VIRTUAL TABLE titles USING fts5 (
    facets, title,
    content = '', contentless_delete = 1, tokenize = "ascii tokenchars '#+'"
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (search, instance);
