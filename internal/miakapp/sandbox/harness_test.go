package sandbox_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/bifold/bifold/internal/miakapp/artifact"
	"github.com/bifold/bifold/internal/miakapp/sandbox"
)

// These tests speak the protocol themselves, and use nothing of the client.
const (
	issuer       = "https://plane.invalid/base"
	home         = "/v1/homes/my-home"
	exchangePath = "/v1/access-tokens:exchange"
	exchangeBody = `{"purpose":"components"}`
	script       = "application/javascript; charset=utf-8"
	noRequires   = `{"state_read":[],"event_subscribe":[],"event_publish":[],"call":[],"presentation":[]}`
)

// rig is a Plane with a home, a key, a token and a clock that tests move.
type rig struct {
	testing.TB
	*sandbox.Plane
	now        time.Time
	key, token string
}

func newRig(t testing.TB, dir string, opts sandbox.Options) *rig {
	r := &rig{TB: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	opts.Issuer, opts.Now = issuer, func() time.Time { return r.now }
	r.Plane = must(sandbox.Open(dir, opts))
	t.Cleanup(func() { r.Close() })
	r.key = must(r.StartKey("my-home"))
	r.token = r.tokenFor(r.key)
	return r
}

func start(t *testing.T) *rig { return newRig(t, t.TempDir(), sandbox.Options{}) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type answer struct {
	*httptest.ResponseRecorder
	t      testing.TB
	fields map[string]any
}

func (a answer) text(field string) string { return fmt.Sprint(a.fields[field]) }

// outcome is the status, and the error's code if there is one.
func (a answer) outcome() string {
	if failure, ok := a.fields["error"].(map[string]any); ok {
		return fmt.Sprint(a.Code, " ", failure["code"])
	}
	return fmt.Sprint(a.Code)
}

func (a answer) is(outcome string) answer {
	a.t.Helper()
	if a.outcome() != outcome {
		a.t.Fatalf("got %s, want %s", a.outcome(), outcome)
	}
	return a
}

// send makes a request. Headers are pairs of name and value.
func (r *rig) send(method, path, bearer, body string, headers ...string) answer {
	request := httptest.NewRequest(method, issuer+path, strings.NewReader(body))
	if bearer != "" {
		request.Header.Set("Authorization", "Bearer "+bearer)
	}
	request.Header.Set("Content-Type", map[string]string{http.MethodPost: "application/json", http.MethodPut: script}[method])
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if request.Header.Get("Transfer-Encoding") != "" {
		request.ContentLength = -1
	}
	a := answer{ResponseRecorder: httptest.NewRecorder(), t: r.TB}
	r.ServeHTTP(a, request)
	_ = json.Unmarshal(a.Body.Bytes(), &a.fields) // Not every reply is JSON.
	return a
}

func (r *rig) get(path string) answer        { return r.send(http.MethodGet, path, r.token, "") }
func (r *rig) post(path, body string) answer { return r.send(http.MethodPost, path, r.token, body) }

func (r *rig) exchange(key string) answer {
	return r.send(http.MethodPost, exchangePath, key, exchangeBody)
}

func (r *rig) tokenFor(key string) string { return r.exchange(key).is("200").text("access_token") }

// wait moves the clock and takes a token that is valid then.
func (r *rig) wait(d time.Duration) {
	r.now = r.now.Add(d)
	r.token = r.tokenFor(r.key)
}

func digestOf(source string) string { return artifact.Digest([]byte(source)) }

func tupleOf(source, release, requires string) string {
	return fmt.Sprintf(`{"release":%q,"abi":"miakapp.app/1","sha256":%q,"size":%d,"requires":%s}`, release, digestOf(source), len(source), requires)
}

func (r *rig) grant(source string) answer {
	return r.post(home+"/component-uploads", tupleOf(source, "1.0", noRequires))
}

func (r *rig) deliver(grant answer, source string, headers ...string) answer {
	return r.send(http.MethodPut, strings.TrimPrefix(grant.text("upload_url"), issuer), grant.text("upload_token"), source, headers...)
}

func uploadPath(grant answer) string { return home + "/component-uploads/" + grant.text("upload_id") }

func (r *rig) finalize(grant answer) answer { return r.post(uploadPath(grant)+":finalize", "{}") }

// release takes source through capability, delivery and finalization.
func (r *rig) release(source, name, requires string) answer {
	grant := r.post(home+"/component-uploads", tupleOf(source, name, requires)).is("201")
	r.deliver(grant, source).is("204")
	return r.finalize(grant)
}

func (r *rig) activate(source string, expected, generation int64) answer {
	return r.post(home+"/component-releases:activate",
		fmt.Sprintf(`{"sha256":%q,"expected_generation":%d,"generation":%d}`, digestOf(source), expected, generation))
}
