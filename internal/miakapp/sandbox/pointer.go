package sandbox

import (
	"database/sql"
	"net/http"
)

const maxGeneration = 1<<53 - 1

func loadPointer(q querier, home string) (generation int64, digest string, err error) {
	err = q.QueryRow(`SELECT generation, sha256 FROM homes WHERE id = ?`, home).Scan(&generation, &digest)
	return generation, digest, err
}

func (p *Plane) artifactURL(digest string) string {
	return p.opts.Issuer + "/v1/components/" + digest + ".js"
}

func (p *Plane) pointerTo(live release, home string, generation int64) object {
	return live.tuple.with(object{
		"schema":     "miakapp.component-pointer/1",
		"home_id":    home,
		"generation": generation,
		"url":        p.artifactURL(live.tuple.SHA256),
	})
}

type activation struct {
	SHA256     string `json:"sha256"`
	Expected   *int64 `json:"expected_generation"`
	Generation int64  `json:"generation"`
}

func (p *Plane) activate(r *http.Request) (reply, error) {
	who, err := p.authorize(r)
	if err != nil {
		return reply{}, err
	}
	var a activation
	if err := readJSON(r, &a); err != nil {
		return reply{}, err
	}
	if !is32Bytes(a.SHA256) || a.Expected == nil || *a.Expected < 0 || a.Generation <= *a.Expected || a.Generation > maxGeneration {
		return reply{}, because(errRequest, "an activation takes a digest and a generation above the expected one")
	}
	if err := p.admit(activationsPerHome.one(who.home)); err != nil {
		return reply{}, err
	}
	var live release
	err = transact(p.db, func(tx *sql.Tx) error {
		if live, err = loadRelease(tx, who.home, a.SHA256); err != nil {
			return err
		}
		return swapPointer(tx, who.home, a)
	})
	return jsonReply(http.StatusOK, p.pointerTo(live, who.home, a.Generation)), err
}

func swapPointer(tx *sql.Tx, home string, a activation) error {
	var quarantined bool
	if err := tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM quarantine WHERE sha256 = ?)`, a.SHA256).Scan(&quarantined); err != nil {
		return err
	}
	if quarantined {
		return errQuarantined
	}
	err := tx.QueryRow(`UPDATE homes SET generation = ?, sha256 = ? WHERE id = ? AND generation = ? RETURNING id`,
		a.Generation, a.SHA256, home, *a.Expected).Scan(&home)
	return ifMissing(err, errConflict)
}

func (p *Plane) readPointer(r *http.Request) (reply, error) {
	if p.opts.NoPointerRead {
		return reply{}, because(errRequest, "an older server has no pointer read")
	}
	who, err := p.authorize(r)
	if err != nil {
		return reply{}, err
	}
	generation, digest, err := loadPointer(p.db, who.home)
	state := object{"schema": "miakapp.component-pointer-state/1", "generation": generation, "pointer": nil}
	if err == nil && generation > 0 {
		var live release
		live, err = loadRelease(p.db, who.home, digest)
		state["pointer"] = p.pointerTo(live, who.home, generation)
	}
	return jsonReply(http.StatusOK, state), err
}
