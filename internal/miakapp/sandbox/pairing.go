package sandbox

import (
	"database/sql"
	"net/http"
	"strings"
	"time"
)

// PairingLifetime is how long a pairing code can be redeemed.
const PairingLifetime = 10 * time.Minute

const (
	crockford  = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codePrefix = "MIAK"
	codeLength = 25
)

// IssuePairingCode returns a code that can be redeemed once for a key to home.
func (p *Plane) IssuePairingCode(home string) (string, error) {
	if _, _, err := p.Pointer(home); err != nil {
		return "", err
	}
	code := []byte(codePrefix)
	for i, random := range randomBytes(codeLength) {
		if i%5 == 0 {
			code = append(code, '-')
		}
		code = append(code, crockford[int(random)%len(crockford)])
	}
	_, err := p.db.Exec(`INSERT INTO pairing_codes (code_hash, home, expires_at) VALUES (?, ?, ?)`,
		hashOf(normalizeCode(string(code))), home, p.opts.Now().Add(PairingLifetime).UnixMilli())
	return string(code), err
}

// normalizeCode reads a code as a person may have typed it.
func normalizeCode(typed string) string {
	code := strings.NewReplacer(" ", "", "-", "").Replace(strings.ToUpper(typed))
	if len(code) > codeLength {
		code = strings.TrimPrefix(code, codePrefix)
	}
	return strings.NewReplacer("O", "0", "I", "1", "L", "1").Replace(code)
}

func (p *Plane) redeem(r *http.Request) (reply, error) {
	var request struct {
		Code  *string `json:"code"`
		Label string  `json:"label"`
	}
	if err := readJSON(r, &request); err != nil {
		return reply{}, err
	}
	if request.Code == nil || !isLabel(request.Label) || hasHeader(r, "Authorization") {
		return reply{}, because(errRequest, "pairing takes a code, a label and no Authorization")
	}
	hash := hashOf(normalizeCode(*request.Code))
	if err := p.admit(pairingsPerSource.one(source(r)), pairingsPerCode.one(hash)); err != nil {
		return reply{}, err
	}

	var home, key string
	err := transact(p.db, func(tx *sql.Tx) error {
		err := tx.QueryRow(`DELETE FROM pairing_codes WHERE code_hash = ? AND expires_at > ? RETURNING home`,
			hash, p.opts.Now().UnixMilli()).Scan(&home)
		if err != nil {
			return ifMissing(err, because(errPairingCode, "it is unknown, expired or used"))
		}
		key, err = insertKey(tx, home, request.Label, Scopes())
		return err
	})
	return jsonReply(http.StatusOK, object{"home_key": key, "home_id": home, "key_id": KeyID(key), "issuer": p.opts.Issuer}), err
}
