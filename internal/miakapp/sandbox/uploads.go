package sandbox

import (
	"database/sql"
	"net/http"
	"time"

	"github.com/bifold/bifold/internal/miakapp/artifact"
)

const (
	capabilityLifetime = 900 * time.Second
	artifactType       = "application/javascript; charset=utf-8"

	statusAwaiting  = "awaiting_upload"
	statusDelivered = "delivered"
	statusFinalized = "finalized"
)

type upload struct {
	id        string
	by        publisher
	tokenHash string
	tuple     tuple
	status    string
	expiresAt int64
}

func loadUpload(q querier, id string) (upload, error) {
	u := upload{id: id}
	err := q.QueryRow(`SELECT home, publisher, token_hash, tuple, status, expires_at FROM uploads WHERE id = ?`, id).
		Scan(&u.by.home, &u.by.keyID, &u.tokenHash, &u.tuple, &u.status, &u.expiresAt)
	return u, err
}

// loadOwnUpload loads an upload for the key that asked for its capability.
func loadOwnUpload(q querier, who publisher, id string) (upload, error) {
	u, err := loadUpload(q, id)
	if err == nil && u.by.home != who.home {
		err = sql.ErrNoRows
	}
	if err == nil && u.by != who {
		err = errPublisher
	}
	return u, ifMissing(err, because(errArtifact, "the home has no such upload"))
}

func (p *Plane) grantUpload(r *http.Request) (reply, error) {
	who, err := p.verifyToken(r)
	if err != nil {
		return reply{}, err
	}
	if err := who.checkHome(r); err != nil {
		return reply{}, err
	}
	var declared tuple
	if err := readJSON(r, &declared); err != nil {
		return reply{}, err
	}
	if err := declared.validate(); err != nil {
		return reply{}, err
	}
	if err := p.admit(grantsPerHome.one(who.home), charge{grantBytesPerHome, who.home, declared.Size}); err != nil {
		return reply{}, err
	}

	id, token, expiresAt := newID(), newSecret(), p.opts.Now().Add(capabilityLifetime).UnixMilli()
	_, err = p.db.Exec(`INSERT INTO uploads (id, home, publisher, token_hash, tuple, status, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		id, who.home, who.keyID, hashOf(token), declared, statusAwaiting, expiresAt)
	return jsonReply(http.StatusCreated, object{
		"schema":       "miakapp.component-upload/1",
		"upload_id":    id,
		"upload_url":   p.opts.Issuer + "/v1/component-uploads/" + id,
		"upload_token": token,
		"expires_at":   timestamp(expiresAt),
	}), err
}

// deliver stores the bytes without looking at them: finalize does that.
func (p *Plane) deliver(r *http.Request) (reply, error) {
	if r.ContentLength < 1 || r.Header.Get("Content-Type") != artifactType || hasHeader(r, "Content-Encoding", "Content-Range", "Range") {
		return reply{}, because(errRequest, "a delivery is one whole, plain body of %s with its Content-Length", artifactType)
	}
	content, err := readBody(r, artifact.MaxSize)
	if err != nil {
		return reply{}, err
	}
	id := r.PathValue("upload")
	if err := p.admit(deliveriesPerUpload.one(id)); err != nil {
		return reply{}, err
	}
	err = transact(p.db, func(tx *sql.Tx) error {
		u, err := loadUpload(tx, id)
		switch {
		case err != nil:
			return ifMissing(err, because(errCapability, "it is unknown"))
		case !matchesHash(bearer(r), u.tokenHash):
			return because(errCapability, "the token is wrong")
		case u.status != statusAwaiting:
			return because(errCapability, "it is used")
		case p.opts.Now().UnixMilli() >= u.expiresAt:
			return because(errCapability, "it has expired")
		}
		if err := p.admit(deliveriesPerHome.one(u.by.home), charge{deliverBytesPerHome, u.by.home, r.ContentLength}); err != nil {
			return err
		}
		_, err = tx.Exec(`UPDATE uploads SET status = ?, content = ? WHERE id = ?`, statusDelivered, content, id)
		return err
	})
	return newReply(http.StatusNoContent, nil), err
}

func (p *Plane) readUpload(r *http.Request) (reply, error) {
	who, err := p.authorize(r)
	if err != nil {
		return reply{}, err
	}
	u, err := loadOwnUpload(p.db, who, r.PathValue("upload"))
	return jsonReply(http.StatusOK, u.tuple.with(object{
		"schema":     "miakapp.component-upload-status/1",
		"upload_id":  u.id,
		"status":     u.status,
		"expires_at": timestamp(u.expiresAt),
	})), err
}
