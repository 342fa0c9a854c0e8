package sandbox

import "net/http"

// refusal is an error of the protocol. Its message is fixed for its code.
type refusal struct {
	status        int
	code, message string
}

func (r refusal) Error() string { return r.code }

var (
	errRequest     = refusal{http.StatusBadRequest, "invalid_request", "The request is malformed."}
	errHomeKey     = refusal{http.StatusUnauthorized, "invalid_home_key", "The Home Key is not accepted."}
	errAccessToken = refusal{http.StatusUnauthorized, "invalid_access_token", "The access token is not accepted."}
	errCapability  = refusal{http.StatusUnauthorized, "invalid_upload_capability", "The upload capability is not accepted."}
	errPairingCode = refusal{http.StatusUnauthorized, "invalid_pairing_code", "The pairing code is not accepted."}
	errScope       = refusal{http.StatusForbidden, "insufficient_scope", "The credential lacks the scope for this."}
	errPublisher   = refusal{http.StatusForbidden, "publisher_mismatch", "The upload belongs to another key."}
	errQuarantined = refusal{http.StatusForbidden, "digest_quarantined", "The digest is in quarantine."}
	errNoHome      = refusal{http.StatusNotFound, "home_not_found", "There is no such home."}
	errConflict    = refusal{http.StatusConflict, "generation_conflict", "The live generation is not the expected one."}
	errLimit       = refusal{http.StatusRequestEntityTooLarge, "limit_exceeded", "The request is over a limit."}
	errArtifact    = refusal{http.StatusUnprocessableEntity, "invalid_artifact", "The artifact is not accepted."}
	errRateLimited = refusal{http.StatusTooManyRequests, "rate_limited", "There have been too many requests."}
	errUnavailable = refusal{http.StatusServiceUnavailable, "temporarily_unavailable", "The control plane cannot answer now."}
)

func (r refusal) reply() reply {
	return jsonReply(r.status, object{"error": object{
		"code":       r.code,
		"message":    r.message,
		"retryable":  r == errRateLimited || r == errUnavailable,
		"request_id": newID(),
	}})
}
