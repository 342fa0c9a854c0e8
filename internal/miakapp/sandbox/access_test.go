package sandbox_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bifold/bifold/internal/miakapp/sandbox"
)

func TestATokenVerifiesAgainstTheAdvertisedKey(t *testing.T) {
	r := start(t)
	discovery := r.send(http.MethodGet, "/.well-known/miakapp-control-plane", "", "").
		has("control-plane-discovery", "issuer jwks_uri exchange_endpoint user_relay_exchange_endpoint push_audience components_audience home_url_template")
	var set struct{ Keys []struct{ Kid, X string } }
	if err := json.Unmarshal(r.get(strings.TrimPrefix(discovery.text("jwks_uri"), issuer)).Body.Bytes(), &set); err != nil {
		t.Fatal(err)
	}
	decode := func(text string) []byte { return must(base64.RawURLEncoding.DecodeString(text)) }
	granted := r.exchange(r.key).has("access-token", "access_token token_type expires_at_ms key")
	parts := strings.Split(granted.text("access_token"), ".")
	if !ed25519.Verify(decode(set.Keys[0].X), []byte(parts[0]+"."+parts[1]), decode(parts[2])) {
		t.Error("the signature is wrong")
	}
	if header := string(decode(parts[0])); header != `{"alg":"EdDSA","kid":"`+set.Keys[0].Kid+`","typ":"at+jwt"}` {
		t.Errorf("the header is %s", header)
	}
	claims := regexp.MustCompile(`"jti":"[\w-]{22}",`).ReplaceAllString(string(decode(parts[1])), "")
	if want := fmt.Sprintf(`{"aud":%q,"client_id":%q,"exp":1893456300,"iat":1893456000,"iss":%q,"scope":"components:publish","sub":"my-home"}`,
		discovery.text("components_audience"), r.key[5:27], issuer); claims != want {
		t.Errorf("the claims are %s", claims)
	}
	if h := granted.Header(); h.Get("Cache-Control") != "no-store" || h.Get("Pragma") != "no-cache" || h.Get("Referrer-Policy") != "no-referrer" {
		t.Errorf("the headers are %v", h)
	}
}

func TestKeysThatAreRefused(t *testing.T) {
	r := start(t)
	for _, key := range []string{"", "mhk1_", r.key[:28] + strings.Repeat("A", 43), start(t).key} {
		r.exchange(key).is("401 invalid_home_key")
	}
	r.exchange(must(r.CreateKey("my-home", "push", "push:send"))).is("403 insufficient_scope")

	if err := r.RevokeKey(sandbox.KeyID(r.key)); err != nil {
		t.Fatal(err)
	}
	r.exchange(r.key).is("401 invalid_home_key")
	r.get(home + "/component-pointer").is("200") // Its token outlives it.
	r.exchange(must(r.StartKey("my-home"))).is("200")
}

func TestTokensThatAreRefused(t *testing.T) {
	r := start(t)
	for _, token := range []string{"", r.key, start(t).token, r.tokenFor(must(r.StartKey("other-home")))} {
		r.send(http.MethodGet, home+"/component-pointer", token, "").is("401 invalid_access_token")
	}
	r.get("/v1/homes/no-home/component-pointer").is("404 home_not_found")
	r.post("/v1/homes/no-home/component-uploads", tupleOf(first, "1.0", noRequires)).is("401 invalid_access_token")
	r.now = r.now.Add(299 * time.Second)
	r.get(home + "/component-pointer").is("200")
	r.now = r.now.Add(time.Second)
	r.get(home + "/component-pointer").is("401 invalid_access_token")
}

func (r *rig) redeem(code string) answer {
	return r.send(http.MethodPost, "/v1/pairing/redeem", "", fmt.Sprintf(`{"code":%q,"label":"laptop"}`, code))
}

func TestPairing(t *testing.T) {
	r := start(t)
	code, late := must(r.IssuePairingCode("my-home")), must(r.IssuePairingCode("my-home"))
	if !regexp.MustCompile(`^MIAK(-[0-9A-HJKMNP-TV-Z]{5}){5}$`).MatchString(code) {
		t.Errorf("the code is %s", code)
	}
	r.post("/v1/pairing/redeem", fmt.Sprintf(`{"code":%q,"label":"laptop"}`, code)).is("400 invalid_request")
	typed := strings.NewReplacer("miak-", "", "-", " ", "0", "o", "1", "l").Replace(strings.ToLower(code))
	paired := r.redeem(typed).is("200")
	if len(paired.fields) != 4 || paired.text("home_id") != "my-home" || paired.text("issuer") != issuer {
		t.Errorf("got %s", paired.Body)
	}
	if key := r.exchange(paired.text("home_key")).text("key"); key != "map[id:"+paired.text("key_id")+" label:laptop]" {
		t.Errorf("the key is %s", key)
	}
	r.redeem(code).is("401 invalid_pairing_code")
	r.redeem("").is("401 invalid_pairing_code")
	r.wait(10 * time.Minute)
	r.redeem(late).is("401 invalid_pairing_code")
}

func TestRequestsOutsideTheProtocol(t *testing.T) {
	r := start(t)
	for _, refused := range []answer{
		r.get("/"),
		r.get("/v1/homes"),
		r.get(home + "/component-releases"),
		r.get(home + "//component-pointer"),
		r.get(home + "/component-pointer?"),
		r.get(exchangePath),
		r.send(http.MethodGet, home+"/component-pointer", r.token, "{}"),
		r.send(http.MethodGet, home+"/component-pointer", r.token, "", "Cookie", "a=b"),
		r.send(http.MethodPost, exchangePath, r.key, exchangeBody, "Content-Type", "text/plain"),
	} {
		if failure := refused.is("400 invalid_request").fields["error"].(map[string]any); len(failure) != 4 || failure["retryable"] != false {
			t.Errorf("got %v", failure)
		}
	}
}

var requestBodies = map[string]string{
	exchangeBody + strings.Repeat(" ", 16<<10-len(exchangeBody)): "200",
	exchangeBody + strings.Repeat(" ", 16<<10):                   "413 limit_exceeded",

	``:                                   "400 invalid_request",
	`null`:                               "400 invalid_request",
	exchangeBody + `{}`:                  "400 invalid_request",
	`{"Purpose":"components"}`:           "400 invalid_request",
	`{"purpose":"components","a":1}`:     "400 invalid_request",
	`{"purpose":"a",` + exchangeBody[1:]: "400 invalid_request",

	strings.Repeat("[", 16) + strings.Repeat("]", 16):                                 "400 invalid_request",
	strings.Repeat("[", 17) + strings.Repeat("]", 17):                                 "413 limit_exceeded",
	`"` + strings.Repeat("a", 4096) + `"`:                                             "400 invalid_request",
	`"` + strings.Repeat("a", 4097) + `"`:                                             "413 limit_exceeded",
	"[" + strings.Repeat("["+strings.Repeat("0,", 253)+"0],", 8) + "0,0,0,0,0,0,0]":   "400 invalid_request",
	"[" + strings.Repeat("["+strings.Repeat("0,", 253)+"0],", 8) + "0,0,0,0,0,0,0,0]": "413 limit_exceeded",
}

func TestJSONIsClosedAndBounded(t *testing.T) {
	r := start(t)
	for body, want := range requestBodies {
		if got := r.send(http.MethodPost, exchangePath, r.key, body).outcome(); got != want {
			t.Errorf("%.40q (%d bytes): got %s, want %s", body, len(body), got, want)
		}
	}
}

func TestRateLimits(t *testing.T) {
	large := strings.Replace(tupleOf(first, "1.0", noRequires), `"size":7`, `"size":2097152`, 1)
	var grant answer
	for name, test := range map[string]struct {
		allowed    int
		retryAfter string
		request    func(*rig) answer
	}{
		"exchanges":    {31, "45", func(r *rig) answer { return r.exchange(r.key) }}, // The rig made one.
		"capabilities": {63, "45", func(r *rig) answer { return r.grant(first) }},
		"bytes":        {31, "300", func(r *rig) answer { return r.post(home+"/component-uploads", large) }},
		"deliveries":   {8, "300", func(r *rig) answer { return r.deliver(grant, first) }},
		"finalizing":   {64, "45", func(r *rig) answer { return r.finalize(grant) }},
		"activations":  {64, "45", func(r *rig) answer { return r.activate(first, 0, 1) }},
		"pairing":      {5, "300", func(r *rig) answer { return r.redeem("a") }},
		"any write":    {510, "45", func(r *rig) answer { return r.post(home+"/component-uploads", "") }},
	} {
		r := start(t)
		grant, r.now = r.grant(first), r.now.Add(15*time.Second)
		allowed, last := 0, test.request(r)
		for ; last.Code != http.StatusTooManyRequests && allowed < 600; last = test.request(r) {
			allowed++
		}
		if allowed != test.allowed || last.Header().Get("Retry-After") != test.retryAfter || !strings.Contains(last.Body.String(), `"retryable":true`) {
			t.Errorf("%s: %d were allowed, then came %s with %v", name, allowed, last.Body, last.Header())
		}
		r.get(home + "/component-pointer").is("200")
		if r.wait(time.Hour); test.request(r).Code == http.StatusTooManyRequests {
			t.Errorf("%s: still limited in the next window", name)
		}
	}
}

func TestAnInternalFailureIs503(t *testing.T) {
	r := start(t)
	r.Close()
	r.exchange(r.key).is("503 temporarily_unavailable")
}

func FuzzTuple(f *testing.F) {
	f.Add(tupleOf(first, "1.0", noRequires))
	for body := range requestBodies {
		f.Add(body)
	}
	r := newRig(f, f.TempDir(), sandbox.Options{NoRateLimits: true})
	f.Fuzz(func(t *testing.T, body string) {
		got := r.post(home+"/component-uploads", body).outcome()
		if got != "201" && got != "400 invalid_request" && got != "413 limit_exceeded" {
			t.Errorf("got %s", got)
		}
	})
}
