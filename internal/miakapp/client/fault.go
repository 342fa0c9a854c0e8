package client

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
)

// Error codes of the protocol that change what a publisher does next.
const (
	CodeGenerationConflict = "generation_conflict"
	CodeInvalidArtifact    = "invalid_artifact"
	CodeInvalidCapability  = "invalid_upload_capability"
	CodePublisherMismatch  = "publisher_mismatch"
	codeInvalidAccessToken = "invalid_access_token"
	codeInvalidRequest     = "invalid_request"
)

const (
	remedyLater   = "Run the same command again in a moment."
	remedyPair    = "Ask the home's owner for a pairing code, and run `miakapp pair`."
	remedyAddress = "Check that control_plane in miakapp.yaml is the control plane's own URL, and that miakapp is up to date."
)

// refusals gives each error code its kind and its explanation. The server's own
// message is never shown: it is fixed per code, and not ours to trust.
var refusals = map[string]struct {
	kind            failure.Kind
	meaning, remedy string
}{
	"invalid_home_key":               {failure.Authorization, "the Home Key is unknown or revoked", remedyPair},
	codeInvalidAccessToken:           {failure.Authorization, "the access token is not valid for this home", remedyPair},
	CodeInvalidCapability:            {failure.Authorization, "the upload capability is expired or used", remedyLater},
	"invalid_pairing_code":           {failure.Authorization, "the code is mistyped, used or over ten minutes old", "Ask the home's owner for a new code."},
	"insufficient_scope":             {failure.Authorization, "the Home Key lacks the scope components:publish", remedyPair},
	"not_home_owner":                 {failure.Authorization, "only the home's owner may do this", "Ask the home's owner."},
	"recent_authentication_required": {failure.Authorization, "the owner must sign in again", "Ask the home's owner."},
	CodePublisherMismatch:            {failure.Authorization, "another Home Key made this upload", "Use the key that made it, or run `miakapp publish` with this one."},
	CodeInvalidArtifact:              {failure.Artifact, "the control plane does not accept this artifact", "Run `miakapp check`; if it passes, build again and publish."},
	"digest_quarantined":             {failure.Artifact, "this digest is quarantined", "Publish or activate another build."},
	"limit_exceeded":                 {failure.Artifact, "the artifact or its requirements are too large", "Make the build smaller, or require less."},
	CodeGenerationConflict:           {failure.Conflict, "the home is at another generation", "Run `miakapp status`."},
	"home_not_found":                 {failure.Contract, "there is no such home", "Check `home` in miakapp.yaml."},
	"rate_limited":                   {failure.Contract, "too many requests", remedyLater},
	"temporarily_unavailable":        {failure.Contract, "the control plane is unavailable", remedyLater},
}

var errorCode = regexp.MustCompile(`^[a-z_]{1,64}$`)

// fault is what a failed request tells a caller who must decide what to do next.
type fault struct {
	code       string
	transient  bool
	inDoubt    bool
	retryAfter time.Duration
}

func (f *fault) Error() string { return "request failed" }

func faultOf(err error) fault {
	if f, ok := errors.AsType[*fault](err); ok {
		return *f
	}
	return fault{}
}

// Code returns the protocol's error code in err, or "".
func Code(err error) string { return faultOf(err).code }

// Transient reports whether the cause of err may pass by itself.
func Transient(err error) bool { return faultOf(err).transient }

// InDoubt reports whether the request that failed may have taken effect.
func InDoubt(err error) bool { return faultOf(err).inDoubt }

// attach makes f the cause of err, and tells programs whether to try again.
func (f fault) attach(err *bifold.Error) *bifold.Error {
	err.Err = &f
	err.Details = map[string]any{"retryable": f.transient}
	if f.code != "" {
		err.Details["code"] = f.code
	}
	if f.retryAfter > 0 {
		err.Details["retry_after_seconds"] = f.retryAfter.Seconds()
	}
	return err
}

// noReply explains a request that was not answered. One that never had a
// connection cannot have had an effect.
func noReply(step, issuer string, connected bool, cause error) error {
	if wrapper, ok := errors.AsType[*url.Error](cause); ok {
		cause = wrapper.Err
	}
	f := fault{transient: true, inDoubt: connected}
	remedy := "Check the network and the control plane's URL, then run the same command again."
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](cause); untrusted {
		f.transient = false
		remedy = "For a sandbox, set MIAKAPP_CA_FILE to its ca_file; for any other control plane, unset it."
	} else if errors.Is(cause, context.DeadlineExceeded) {
		cause = errors.New("timed out")
	}
	return f.attach(failure.Contract.Errorf(remedy, "the %s got no reply from %s: %v", step, issuer, cause))
}

// breach explains a reply that reports success but breaks the protocol.
func breach(step string, cause error) error {
	return fault{inDoubt: true}.attach(failure.Contract.Errorf(remedyAddress,
		"the reply to the %s breaks the protocol: %v", step, cause))
}

// refusal explains a reply with any status but that of success.
func refusal(step string, resp *http.Response, body []byte) error {
	status := resp.StatusCode
	f := fault{transient: status == http.StatusTooManyRequests || status >= http.StatusInternalServerError, inDoubt: true}
	if seconds, err := strconv.ParseUint(resp.Header.Get("Retry-After"), 10, 16); err == nil {
		f.retryAfter = time.Duration(seconds) * time.Second
	}
	var reply struct {
		Error struct {
			Code      string `json:"code"`
			RequestID string `json:"request_id"`
		} `json:"error"`
	}
	if status >= http.StatusMultipleChoices && status < http.StatusBadRequest {
		return f.attach(failure.Contract.Errorf(remedyAddress, "the %s was redirected (HTTP %d), and redirects are never followed", step, status))
	}
	if status < http.StatusBadRequest || json.Unmarshal(body, &reply) != nil || !errorCode.MatchString(reply.Error.Code) {
		remedy := remedyAddress
		if f.transient {
			remedy = remedyLater
		}
		return f.attach(failure.Contract.Errorf(remedy, "the %s got HTTP %d with a body outside the protocol", step, status))
	}

	// Only the control plane's own 4xx proves that nothing happened: a 503 may follow the commit.
	f.code, f.inDoubt = reply.Error.Code, status >= http.StatusInternalServerError
	known, ok := refusals[f.code]
	if !ok {
		known.kind, known.meaning, known.remedy = failure.Contract, "HTTP "+strconv.Itoa(status), remedyAddress
	}
	if f.retryAfter > 0 {
		known.remedy = "Run the same command again in " + f.retryAfter.String() + "."
	}
	err := f.attach(known.kind.Errorf(known.remedy, "the %s was refused: %s (%s)", step, known.meaning, f.code))
	if ident.CheckID(reply.Error.RequestID) == nil {
		err.Details["request_id"] = reply.Error.RequestID
	}
	return err
}
