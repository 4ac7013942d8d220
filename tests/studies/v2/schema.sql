-- What version 2 adds to a file of version 1, with one made-up link. Never edit this file.
CREATE TABLE links (name TEXT NOT NULL UNIQUE, key TEXT NOT NULL UNIQUE);
PRAGMA user_version = 2;
INSERT INTO links VALUES ('made-up 1', '0123456789abcdef0123456789abcdef');
