-- Version 1. Times are Unix milliseconds. Secrets that callers present are
-- stored as their SHA-256.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE homes (
    id         TEXT PRIMARY KEY,
    generation INTEGER NOT NULL DEFAULT 0,
    sha256     TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE home_keys (
    id          TEXT PRIMARY KEY,
    home        TEXT NOT NULL REFERENCES homes,
    secret_hash TEXT NOT NULL,
    label       TEXT NOT NULL,
    scopes      TEXT NOT NULL, -- separated by spaces
    revoked     INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE pairing_codes (
    code_hash  TEXT PRIMARY KEY,
    home       TEXT NOT NULL REFERENCES homes,
    expires_at INTEGER NOT NULL
) STRICT;

CREATE TABLE uploads (
    id         TEXT PRIMARY KEY,
    home       TEXT NOT NULL REFERENCES homes,
    publisher  TEXT NOT NULL REFERENCES home_keys,
    token_hash TEXT NOT NULL,
    tuple      TEXT NOT NULL, -- JSON
    status     TEXT NOT NULL CHECK (status IN ('awaiting_upload', 'delivered', 'finalized')),
    expires_at INTEGER NOT NULL,
    content    BLOB -- only while the status is 'delivered'
) STRICT;

CREATE TABLE artifacts (
    sha256  TEXT PRIMARY KEY,
    content BLOB NOT NULL
) STRICT;

CREATE TABLE releases (
    home         TEXT NOT NULL REFERENCES homes,
    sha256       TEXT NOT NULL REFERENCES artifacts,
    publisher    TEXT NOT NULL REFERENCES home_keys,
    tuple        TEXT NOT NULL, -- JSON
    finalized_at INTEGER NOT NULL,
    PRIMARY KEY (home, sha256)
) STRICT;

CREATE TABLE quarantine (
    sha256 TEXT PRIMARY KEY
) STRICT;
