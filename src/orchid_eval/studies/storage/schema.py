"""The layout of a study file. Every version that was ever written must stay readable."""

APPLICATION_ID = int.from_bytes(b"OrEv")
NEWEST_VERSION = 2

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;

CREATE TABLE study (
    kind TEXT NOT NULL CHECK (kind IN ('bws', 'likert')),
    language TEXT NOT NULL,
    instructions TEXT NOT NULL,
    raters_per_item INTEGER NOT NULL,
    items_per_rater INTEGER,
    allow_ties INTEGER NOT NULL,
    lowest INTEGER NOT NULL,
    highest INTEGER NOT NULL,
    seed INTEGER NOT NULL
);
CREATE TABLE aspects (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    guidance TEXT NOT NULL
);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL
);
CREATE TABLE summaries (
    document INTEGER NOT NULL REFERENCES documents,
    system TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (document, system)
);
-- One screen. Items are offered in the order of their ids; raters see only the code.
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    document INTEGER NOT NULL REFERENCES documents
);
-- Position 0 is shown as A.
CREATE TABLE positions (
    item INTEGER NOT NULL REFERENCES items,
    position INTEGER NOT NULL,
    system TEXT NOT NULL,
    PRIMARY KEY (item, position)
);
CREATE TABLE raters (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE
);
-- An item that a rater was given. Times are UTC, in ISO 8601.
CREATE TABLE assignments (
    id INTEGER PRIMARY KEY,
    item INTEGER NOT NULL REFERENCES items,
    rater INTEGER NOT NULL REFERENCES raters,
    shown_at TEXT NOT NULL,
    answered_at TEXT,
    corrections INTEGER NOT NULL DEFAULT 0,
    UNIQUE (item, rater)
);
CREATE INDEX assignments_by_rater ON assignments (rater);
-- A rating, or the positions of the best and the worst summary; a tie has neither.
CREATE TABLE answers (
    assignment INTEGER NOT NULL REFERENCES assignments,
    aspect INTEGER NOT NULL REFERENCES aspects,
    best INTEGER,
    worst INTEGER,
    rating INTEGER,
    PRIMARY KEY (assignment, aspect)
);
"""

# A study moves to version 2 when it gets its first link. Releases that know no links then refuse it,
# where they would have served it to anyone.
LINKS_VERSION = 2
ADD_LINKS = (
    "CREATE TABLE links (name TEXT NOT NULL UNIQUE, key TEXT NOT NULL UNIQUE)",
    f"PRAGMA user_version = {LINKS_VERSION}",
)
