package sandbox

import (
	"fmt"
	"maps"
	"math"
	"net"
	"net/http"
	"sync"
	"time"
)

// A quota is how much one subject (a key, a home, an address) may use in a fixed window.
type quota struct {
	name   string
	limit  int64
	window time.Duration
}

var (
	writesPerSource     = quota{"requests from an address", 512, time.Minute}
	exchangesPerSource  = quota{"exchanges from an address", 256, time.Minute}
	exchangesPerHome    = quota{"exchanges for a home", 128, time.Minute}
	exchangesPerKey     = quota{"exchanges of a key", 32, time.Minute}
	grantsPerHome       = quota{"capabilities for a home", 64, time.Minute}
	grantBytesPerHome   = quota{"bytes of capabilities for a home", 64 << 20, time.Hour}
	deliveriesPerHome   = quota{"deliveries for a home", 64, time.Minute}
	deliverBytesPerHome = quota{"bytes delivered for a home", 64 << 20, time.Hour}
	deliveriesPerUpload = quota{"deliveries of an upload", 8, 15 * time.Minute}
	finalizesPerHome    = quota{"finalizations for a home", 64, time.Minute}
	activationsPerHome  = quota{"activations for a home", 64, time.Minute}
	pairingsPerSource   = quota{"pairings from an address", 20, 10 * time.Minute}
	pairingsPerCode     = quota{"pairings with a code", 5, 10 * time.Minute}
)

type charge struct {
	quota
	subject string
	amount  int64
}

func (q quota) one(subject string) charge { return charge{q, subject, 1} }

// retryAfter is the value of the Retry-After header, in seconds.
type retryAfter int

func (r retryAfter) Error() string { return fmt.Sprintf("retry in %d s", int(r)) }

// rateLimiter is kept in memory, so a restart clears it.
type rateLimiter struct {
	mu   sync.Mutex
	used map[window]int64
}

type window struct {
	quota, subject string
	end            time.Time
}

// admit takes all the charges, or refuses and takes none.
func (p *Plane) admit(charges ...charge) error {
	if p.opts.NoRateLimits {
		return nil
	}
	p.rates.mu.Lock()
	defer p.rates.mu.Unlock()
	if p.rates.used == nil {
		p.rates.used = map[window]int64{}
	}
	now := p.opts.Now().UTC()
	maps.DeleteFunc(p.rates.used, func(w window, _ int64) bool { return !w.end.After(now) })

	windows := make([]window, len(charges))
	for i, c := range charges {
		windows[i] = window{c.name, c.subject, now.Truncate(c.window).Add(c.window)}
		if p.rates.used[windows[i]]+c.amount > c.limit {
			wait := retryAfter(min(math.Ceil(windows[i].end.Sub(now).Seconds()), 300))
			return fmt.Errorf("%w: more than %d %s, %w", errRateLimited, c.limit, c.name, wait)
		}
	}
	for i, c := range charges {
		p.rates.used[windows[i]] += c.amount
	}
	return nil
}

func source(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return host
}
