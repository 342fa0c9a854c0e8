package sandbox

import (
	"database/sql"
	"errors"
	"net/http"

	"github.com/bifold/bifold/internal/miakapp/artifact"
)

// A release binds a digest to one tuple and one key for the life of its home.
type release struct {
	keyID       string
	tuple       tuple
	finalizedAt int64
}

var errNoRelease = because(errArtifact, "no release has this digest")

func loadRelease(q querier, home, digest string) (release, error) {
	var r release
	err := q.QueryRow(`SELECT publisher, tuple, finalized_at FROM releases WHERE home = ? AND sha256 = ?`, home, digest).
		Scan(&r.keyID, &r.tuple, &r.finalizedAt)
	return r, ifMissing(err, errNoRelease)
}

func (r release) reply() reply {
	return jsonReply(http.StatusOK, r.tuple.with(object{
		"schema":       "miakapp.component-release/1",
		"finalized_at": timestamp(r.finalizedAt),
	}))
}

func (p *Plane) finalize(r *http.Request) (reply, error) {
	who, err := p.authorize(r)
	if err != nil {
		return reply{}, err
	}
	if err := readJSON(r, &struct{}{}); err != nil {
		return reply{}, err
	}
	if err := p.admit(finalizesPerHome.one(who.home)); err != nil {
		return reply{}, err
	}
	var bound release
	err = transact(p.db, func(tx *sql.Tx) error {
		u, err := loadOwnUpload(tx, who, r.PathValue("upload"))
		if err != nil {
			return err
		}
		if u.status != statusFinalized {
			if err := storeArtifact(tx, u); err != nil {
				return err
			}
		}
		bound, err = p.bind(tx, u)
		return err
	})
	return bound.reply(), err
}

// storeArtifact checks the delivered bytes and makes them public.
func storeArtifact(tx *sql.Tx, u upload) error {
	if u.status == statusAwaiting {
		return because(errArtifact, "nothing was delivered")
	}
	var content []byte
	if err := tx.QueryRow(`SELECT content FROM uploads WHERE id = ?`, u.id).Scan(&content); err != nil {
		return err
	}
	report := artifact.Check(content)
	if report.SHA256 != u.tuple.SHA256 || int64(report.Size) != u.tuple.Size {
		return because(errArtifact, "the bytes are not those declared")
	}
	if len(report.Faults) > 0 {
		return because(errArtifact, "%q", report.Faults[0])
	}
	if _, err := tx.Exec(`INSERT OR IGNORE INTO artifacts (sha256, content) VALUES (?, ?)`, report.SHA256, content); err != nil {
		return err
	}
	_, err := tx.Exec(`UPDATE uploads SET status = ?, content = NULL WHERE id = ?`, statusFinalized, u.id)
	return err
}

// bind returns the release of an upload's digest, and creates it the first time.
func (p *Plane) bind(tx *sql.Tx, u upload) (release, error) {
	bound, err := loadRelease(tx, u.by.home, u.tuple.SHA256)
	if errors.Is(err, errNoRelease) {
		bound = release{u.by.keyID, u.tuple, p.opts.Now().UnixMilli()}
		_, err = tx.Exec(`INSERT INTO releases (home, sha256, publisher, tuple, finalized_at) VALUES (?, ?, ?, ?, ?)`,
			u.by.home, u.tuple.SHA256, bound.keyID, bound.tuple, bound.finalizedAt)
	}
	if err == nil && (bound.keyID != u.by.keyID || !bound.tuple.equal(u.tuple)) {
		err = because(errArtifact, "the digest is bound to another tuple or key")
	}
	return bound, err
}

func (p *Plane) readRelease(r *http.Request) (reply, error) {
	who, err := p.authorize(r)
	if err != nil {
		return reply{}, err
	}
	found, err := loadRelease(p.db, who.home, r.PathValue("sha256"))
	return found.reply(), err
}

func (p *Plane) readArtifact(r *http.Request) (reply, error) {
	if hasHeader(r, "Authorization", "Range") {
		return reply{}, because(errRequest, "an artifact is public and whole")
	}
	digest := r.PathValue("sha256")
	var content []byte
	err := p.db.QueryRow(`SELECT content FROM artifacts WHERE sha256 = ?`, digest).Scan(&content)
	answer := newReply(http.StatusOK, content).cacheable("public, max-age=31536000, immutable")
	answer.header.Set("Content-Type", artifactType)
	answer.header.Set("ETag", `"`+digest+`"`)
	return answer, ifMissing(err, errNoRelease)
}
