package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// A route's path is a pattern whose named groups become the request's path
// values. ServeMux cannot match "{id}:finalize", and it answers 404, 405 or a
// redirect where the protocol has 400.
type route struct {
	method string
	path   *regexp.Regexp
	handle func(*Plane, *http.Request) (reply, error)
}

func on(method, path string, handle func(*Plane, *http.Request) (reply, error)) route {
	groups := strings.NewReplacer(
		".", `\.`,
		"{home}", `(?P<home>[a-z][a-z0-9-]{1,61}[a-z0-9])`,
		// The last character of canonical base64url has its spare bits at zero.
		"{upload}", `(?P<upload>[\w-]{21}[AQgw])`,
		"{sha256}", `(?P<sha256>[\w-]{42}[AEIMQUYcgkosw048])`,
	)
	return route{method, regexp.MustCompile("^" + groups.Replace(path) + "$"), handle}
}

func newRoutes() []route {
	return []route{
		on(http.MethodGet, "/.well-known/miakapp-control-plane", (*Plane).discovery),
		on(http.MethodGet, "/.well-known/jwks.json", (*Plane).publicKeys),
		on(http.MethodPost, "/v1/access-tokens:exchange", (*Plane).exchange),
		on(http.MethodPost, "/v1/pairing/redeem", (*Plane).redeem),
		on(http.MethodPost, "/v1/homes/{home}/component-uploads", (*Plane).grantUpload),
		on(http.MethodPut, "/v1/component-uploads/{upload}", (*Plane).deliver),
		on(http.MethodGet, "/v1/homes/{home}/component-uploads/{upload}", (*Plane).readUpload),
		on(http.MethodPost, "/v1/homes/{home}/component-uploads/{upload}:finalize", (*Plane).finalize),
		on(http.MethodGet, "/v1/homes/{home}/component-releases/{sha256}", (*Plane).readRelease),
		on(http.MethodPost, "/v1/homes/{home}/component-releases:activate", (*Plane).activate),
		on(http.MethodGet, "/v1/homes/{home}/component-pointer", (*Plane).readPointer),
		on(http.MethodGet, "/v1/components/{sha256}.js", (*Plane).readArtifact),
	}
}

// ServeHTTP answers the documented endpoints and the homes' links, and 400 to anything else.
func (p *Plane) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := p.dispatch(r)
	outcome := ""
	if err != nil {
		refused, ok := errors.AsType[refusal](err)
		if !ok {
			refused = errUnavailable
		}
		answer, outcome = refused.reply(), " "+err.Error()
		if wait, ok := errors.AsType[retryAfter](err); ok {
			answer.header.Set("Retry-After", strconv.Itoa(int(wait)))
		}
	}
	p.log.Printf("%s %s %d%s", r.Method, r.URL.EscapedPath(), answer.status, outcome)
	answer.write(w)
}

func (p *Plane) dispatch(r *http.Request) (reply, error) {
	issuer, err := url.Parse(p.opts.Issuer)
	if err != nil {
		return reply{}, err
	}
	if home, isPage := strings.CutPrefix(r.URL.Path, pagePath); isPage && r.Method == http.MethodGet {
		return p.homePage(home)
	}
	path, underIssuer := strings.CutPrefix(r.URL.EscapedPath(), issuer.EscapedPath())
	hasQuery := r.URL.RawQuery != "" || r.URL.ForceQuery
	if !underIssuer || hasQuery || hasHeader(r, "Cookie") || r.Method == http.MethodGet && r.ContentLength != 0 {
		return reply{}, errRequest
	}
	for _, route := range p.routes {
		values := route.path.FindStringSubmatch(path)
		if values == nil || route.method != r.Method {
			continue
		}
		for i, name := range route.path.SubexpNames() {
			r.SetPathValue(name, values[i])
		}
		if r.Method != http.MethodGet {
			if err := p.admit(writesPerSource.one(source(r))); err != nil {
				return reply{}, err
			}
		}
		return route.handle(p, r)
	}
	return reply{}, errRequest
}

// because keeps the reason for a refusal for the log. The reply never has it.
func because(refused refusal, format string, args ...any) error {
	return fmt.Errorf("%w: %s", refused, fmt.Sprintf(format, args...))
}

type object = map[string]any

type reply struct {
	status int
	header http.Header
	body   []byte
}

func newReply(status int, body []byte) reply {
	return reply{status: status, body: body, header: http.Header{
		"Cache-Control":          {"no-store"},
		"Pragma":                 {"no-cache"},
		"Referrer-Policy":        {"no-referrer"},
		"X-Content-Type-Options": {"nosniff"},
	}}
}

func jsonReply(status int, value object) reply {
	body, _ := json.Marshal(value) // Only strings, numbers and lists of them get here.
	r := newReply(status, body)
	r.header.Set("Content-Type", "application/json; charset=utf-8")
	return r
}

func (r reply) cacheable(control string) reply {
	r.header.Set("Cache-Control", control)
	r.header.Del("Pragma")
	return r
}

func (r reply) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	if len(r.body) > 0 {
		w.Header().Set("Content-Length", strconv.Itoa(len(r.body)))
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // A client that went away reads the state again.
}
