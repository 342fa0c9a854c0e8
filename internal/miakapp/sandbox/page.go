package sandbox

import (
	"fmt"
	"net/http"
	"net/url"
)

// pagePath starts the residents' link, in one of the protocol's three forms. It
// is no endpoint of the API: a browser opens it, with whatever cookies it has.
const pagePath = "/app/"

func (p *Plane) homeURLTemplate() string {
	issuer, _ := url.Parse(p.opts.Issuer) // Open has checked it.
	return "https://" + issuer.Host + pagePath + "{home_id}"
}

// homePage stands in for the app, and says what the residents would get.
func (p *Plane) homePage(home string) (reply, error) {
	generation, digest, err := loadPointer(p.db, home)
	if err != nil {
		return reply{}, ifMissing(err, errRequest)
	}
	text := home + " has no release yet.\n"
	if generation > 0 {
		live, err := loadRelease(p.db, home, digest)
		if err != nil {
			return reply{}, err
		}
		text = fmt.Sprintf("%s runs %q at generation %d.\n%s\n", home, live.tuple.Release, generation, p.artifactURL(digest))
	}
	page := newReply(http.StatusOK, []byte(text+"\nThis is a sandbox: it keeps releases, and runs no app.\n"))
	page.header.Set("Content-Type", "text/plain; charset=utf-8")
	return page, nil
}
