package sandbox_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bifold/bifold/internal/miakapp/artifact"
	"github.com/bifold/bifold/internal/miakapp/sandbox"
)

const first, second = "show(1)", "show(2)"

func (a answer) has(schema, fields string) answer {
	a.t.Helper()
	want := slices.Sorted(strings.FieldsSeq("schema " + strings.ReplaceAll(fields, "TUPLE", "release abi sha256 size requires")))
	if got := slices.Sorted(maps.Keys(a.fields)); !slices.Equal(got, want) || a.text("schema") != "miakapp."+schema+"/1" {
		a.t.Errorf("got %s, want a %s with %v", a.Body, schema, want)
	}
	return a
}

func TestAPublicationStepByStep(t *testing.T) {
	r := start(t)
	status := func(grant answer, want string) {
		t.Helper()
		if got := r.get(uploadPath(grant)).has("component-upload-status", "upload_id status TUPLE expires_at").text("status"); got != want {
			t.Errorf("the upload is %s, want %s", got, want)
		}
	}
	if state := r.get(home+"/component-pointer").has("component-pointer-state", "generation pointer"); state.text("generation") != "0" || state.fields["pointer"] != nil {
		t.Errorf("a new home has %s", state.Body)
	}
	grant := r.grant(first).is("201").has("component-upload", "upload_id upload_url upload_token expires_at")
	if grant.text("expires_at") != "2030-01-01T00:15:00.000Z" {
		t.Errorf("got %s", grant.Body)
	}
	status(grant, "awaiting_upload")
	r.deliver(grant, first).is("204")
	status(grant, "delivered")
	artifactPath := "/v1/components/" + digestOf(first) + ".js"
	r.send(http.MethodGet, artifactPath, "", "").is("422 invalid_artifact")
	release := r.finalize(grant).is("200").has("component-release", "TUPLE finalized_at")
	status(grant, "finalized")
	if read := r.get(home + "/component-releases/" + digestOf(first)); read.Body.String() != release.Body.String() {
		t.Errorf("the release reads as %s", read.Body)
	}

	pointer := r.activate(first, 0, 1).is("200").has("component-pointer", "home_id generation TUPLE url")
	if state := r.get(home + "/component-pointer"); pointer.text("url") != issuer+artifactPath || state.text("pointer") != fmt.Sprint(pointer.fields) {
		t.Errorf("activating gave %s, and the pointer reads as %s", pointer.Body, state.Body)
	}
	served := r.send(http.MethodGet, artifactPath, "", "").is("200")
	if h := served.Header(); served.Body.String() != first || h.Get("Content-Type") != script ||
		h.Get("ETag") != `"`+digestOf(first)+`"` || h.Get("Cache-Control") != "public, max-age=31536000, immutable" {
		t.Errorf("served %q with %v", served.Body, h)
	}
	r.get(artifactPath).is("400 invalid_request")
	r.send(http.MethodGet, artifactPath, "", "", "Range", "bytes=0-1").is("400 invalid_request")
}

func TestTuplesThatAreRefused(t *testing.T) {
	r := start(t)
	good := tupleOf(first, "1.0", noRequires)
	names := func(n int) string {
		list := make([]string, n)
		for i := range list {
			list[i] = fmt.Sprintf(`"n%d"`, i)
		}
		return "[" + strings.Join(list, ",") + "]"
	}
	for _, test := range []struct{ old, with, want string }{
		{`"size":7`, `"size":0`, "400 invalid_request"},
		{`"size":7`, `"size":"7"`, "400 invalid_request"},
		{`"size":7`, `"size":2097152`, "201"},
		{`"size":7`, `"size":2097153`, "413 limit_exceeded"},
		{`"1.0"`, `""`, "400 invalid_request"},
		{`"1.0"`, `"a\n"`, "400 invalid_request"},
		{`app/1`, `app/2`, "400 invalid_request"},
		{digestOf(first), digestOf(first)[:42] + "B", "400 invalid_request"},
		{`"call":[],`, ``, "400 invalid_request"},
		{`"call":[]`, `"call":null`, "400 invalid_request"},
		{`"call":[]`, `"call":[],"more":[]`, "400 invalid_request"},
		{`"call":[]`, `"call":["a.*","a b/c"]`, "201"},
		{`"call":[]`, `"call":["a","a"]`, "400 invalid_request"},
		{`"call":[]`, `"call":["*"]`, "400 invalid_request"},
		{`"presentation":[]`, `"presentation":["media.a"]`, "201"},
		{`"presentation":[]`, `"presentation":["media.*"]`, "400 invalid_request"},
		{`"call":[]`, `"call":` + names(257), "413 limit_exceeded"},
		{`[],"call":[]`, names(256) + `,"call":` + names(256), "201"},
		{`[],"call":[],"presentation":[]`, names(256) + `,"call":` + names(256) + `,"presentation":["media.a"]`, "400 invalid_request"},
	} {
		if got := r.post(home+"/component-uploads", strings.Replace(good, test.old, test.with, 1)).outcome(); got != test.want {
			t.Errorf("%.50s: got %s, want %s", test.with, got, test.want)
		}
	}
}

func TestACapabilityIsGoodOnce(t *testing.T) {
	r := start(t)
	grant := r.grant(first)
	for _, header := range [][]string{{"Content-Type", "application/javascript"}, {"Content-Encoding", "gzip"}, {"Content-Range", "bytes 0-6/7"}, {"Transfer-Encoding", "chunked"}} {
		r.deliver(grant, first, header...).is("400 invalid_request")
	}
	r.deliver(grant, "").is("400 invalid_request")
	r.deliver(grant, strings.Repeat("a", artifact.MaxSize+1)).is("413 limit_exceeded")
	r.deliver(grant, first, "Authorization", "Bearer "+r.token).is("401 invalid_upload_capability")
	r.finalize(grant).is("422 invalid_artifact")
	r.deliver(grant, second).is("204") // Wrong bytes use it up.
	r.deliver(grant, first).is("401 invalid_upload_capability")
	r.finalize(grant).is("422 invalid_artifact")
}

func TestExpiryStopsDeliveryButNotFinalization(t *testing.T) {
	r := start(t)
	early, late := r.grant(first), r.grant(first)
	r.wait(899 * time.Second)
	r.deliver(early, first).is("204")
	r.wait(time.Second)
	r.deliver(late, first).is("401 invalid_upload_capability")
	r.finalize(early).is("200")
}

func TestFinalizeParsesTheBytes(t *testing.T) {
	r := start(t)
	for _, source := range []string{"show(", "export {}", "import('a')", "#!/bin/node", "1 //# sourceMappingURL=a", "'\xff'"} {
		r.release(source, "1.0", noRequires).is("422 invalid_artifact")
		r.get(home + "/component-releases/" + digestOf(source)).is("422 invalid_artifact")
	}
}

func TestADigestKeepsItsFirstBinding(t *testing.T) {
	r := start(t)
	calls := func(list string) string { return strings.Replace(noRequires, `"call":[]`, `"call":`+list, 1) }
	bound := r.release(first, "1.0", calls(`["b","a"]`)).is("200")
	r.wait(time.Minute)
	if again := r.release(first, "1.0", calls(`["b","a"]`)).is("200"); again.Body.String() != bound.Body.String() || !strings.Contains(bound.Body.String(), `["b","a"]`) {
		t.Errorf("got %s, then %s", bound.Body, again.Body)
	}
	r.release(first, "1.1", calls(`["b","a"]`)).is("422 invalid_artifact")
	r.release(first, "1.0", calls(`["a","b"]`)).is("422 invalid_artifact")

	grant := r.grant(second)
	r.deliver(grant, second).is("204")
	r.finalize(grant).is("200")
	r.finalize(grant).is("200")

	r.token = r.tokenFor(must(r.CreateKey("my-home", "other")))
	r.release(first, "1.0", calls(`["b","a"]`)).is("422 invalid_artifact")
	r.get(uploadPath(grant)).is("403 publisher_mismatch")
	r.finalize(grant).is("403 publisher_mismatch")
	r.get(home + "/component-uploads/" + strings.Repeat("A", 22)).is("422 invalid_artifact")
	r.activate(first, 0, 1).is("200")
}

func TestActivationChecksInOrder(t *testing.T) {
	r := start(t)
	r.activate(first, 3, 3).is("400 invalid_request")
	r.activate(first, 0, 1<<53).is("400 invalid_request")
	r.activate(first, 3, 4).is("422 invalid_artifact")
	r.release(first, "1.0", noRequires).is("200")
	r.release(second, "2.0", noRequires).is("200")
	r.activate(first, 3, 4).is("409 generation_conflict")
	r.activate(first, 0, 5).is("200")
	r.activate(first, 0, 5).is("409 generation_conflict")
	r.activate(first, 5, 6).is("200")
	if err := r.Quarantine(digestOf(second)); err != nil {
		t.Fatal(err)
	}
	r.activate(second, 0, 9).is("403 digest_quarantined")
	r.get(home + "/component-releases/" + digestOf(second)).is("200")
	if generation, digest, err := r.Pointer("my-home"); generation != 6 || digest != digestOf(first) {
		t.Errorf("the pointer is at %d, %s (%v)", generation, digest, err)
	}
}

func TestOneOfManyRacingActivationsWins(t *testing.T) {
	dir := t.TempDir()
	// Two connections to one folder, as two processes would have.
	rigs := []*rig{newRig(t, dir, sandbox.Options{}), newRig(t, dir, sandbox.Options{})}
	rigs[0].release(first, "1.0", noRequires).is("200")
	outcomes := make([]string, 20)
	var racers sync.WaitGroup
	for i := range outcomes {
		racers.Go(func() { outcomes[i] = rigs[i%2].activate(first, 0, int64(i+1)).outcome() })
	}
	racers.Wait()
	slices.Sort(outcomes)
	if want := append([]string{"200"}, slices.Repeat([]string{"409 generation_conflict"}, 19)...); !slices.Equal(outcomes, want) {
		t.Errorf("got %v", outcomes)
	}
}

func TestAnOlderServerHasNoPointerRead(t *testing.T) {
	newRig(t, t.TempDir(), sandbox.Options{NoPointerRead: true}).get(home + "/component-pointer").is("400 invalid_request")
}

func TestTheAdvertisedLinkSaysWhatTheHomeRuns(t *testing.T) {
	r := start(t)
	template := r.get("/.well-known/miakapp-control-plane").text("home_url_template")
	open := func(home string) string {
		request, page := httptest.NewRequest(http.MethodGet, strings.Replace(template, "{home_id}", home, 1), nil), httptest.NewRecorder()
		request.Header.Set("Cookie", "from=another-local-server")
		r.ServeHTTP(page, request)
		line, _, _ := strings.Cut(page.Body.String(), "\n")
		return fmt.Sprint(page.Code, " ", line)
	}
	before := open("my-home")
	r.release(first, "1.0", noRequires).is("200")
	r.activate(first, 0, 4).is("200")
	got := []string{template, before, open("my-home"), open("no-home")[:3]}
	want := []string{"https://plane.invalid/app/{home_id}", "200 my-home has no release yet.", `200 my-home runs "1.0" at generation 4.`, "400"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
