package sandbox

import (
	"database/sql"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver
)

// DatabaseFile is the name of the database in a Plane's folder.
const DatabaseFile = "sandbox.db"

//go:embed schema.sql
var firstSchema string

// migrations[n] takes the schema from version n, held in SQLite's user_version,
// to the next. A released step never changes; testdata keeps a database of each.
var migrations = []string{firstSchema}

func openDatabase(dir string) (*sql.DB, error) {
	path, err := filepath.Abs(filepath.Join(dir, DatabaseFile))
	if err != nil {
		return nil, err
	}
	// It holds the signing key, and SQLite would let everyone read a new file.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	file.Close()

	// Taking the write lock at BEGIN makes each read-then-write atomic, across processes too.
	const options = "?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=foreign_keys(1)" +
		"&_pragma=journal_mode(wal)&_pragma=synchronous(normal)"
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := transact(db, migrate); err != nil {
		db.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return db, nil
}

func migrate(tx *sql.Tx) error {
	var version int
	if err := tx.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil {
		return err
	}
	if version < 0 || version > len(migrations) {
		return fmt.Errorf("it has schema version %d, and this miakapp knows versions up to %d", version, len(migrations))
	}
	for ; version < len(migrations); version++ {
		if _, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", migrations[version], version+1)); err != nil {
			return err
		}
	}
	return nil
}

// transact commits what work did, unless it fails.
func transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// querier is a database or a transaction.
type querier interface {
	QueryRow(query string, args ...any) *sql.Row
	Exec(query string, args ...any) (sql.Result, error)
}

// setting returns a stored value, which create makes the first time.
func (p *Plane) setting(name string, create func(*sql.Tx) (string, error)) (value string, err error) {
	err = transact(p.db, func(tx *sql.Tx) error {
		err := tx.QueryRow(`SELECT value FROM settings WHERE name = ?`, name).Scan(&value)
		if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if value, err = create(tx); err != nil {
			return err
		}
		return putSetting(tx, name, value)
	})
	return value, err
}

func putSetting(q querier, name, value string) error {
	_, err := q.Exec(`INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)`, name, value)
	return err
}

// ifMissing replaces the error of a query that found no row.
func ifMissing(err, replacement error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return replacement
	}
	return err
}
