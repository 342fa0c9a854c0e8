package cli

import (
	"cmp"
	"context"
	"sync"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/miakapp/project"
)

// seenDigests remembers which bytes the client of a stdio server was last shown,
// so that its confirm is for those and not for a later build.
type seenDigests struct {
	mu        sync.Mutex
	last      string
	byProject map[string]string
}

func hasOneClient(ctx context.Context) bool {
	call := bifold.FromContext(ctx)
	return call != nil && !call.Stateless()
}

func (s *seenDigests) note(ctx context.Context, p *project.Project, digest string) {
	if !hasOneClient(ctx) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byProject == nil {
		s.byProject = map[string]string{}
	}
	s.last, s.byProject[p.Dir] = digest, digest
}

// expected falls back on another project's digest, which stops a client that
// checked one project and names the wrong one to publish.
func (s *seenDigests) expected(p *project.Project) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.byProject[p.Dir], s.last)
}
