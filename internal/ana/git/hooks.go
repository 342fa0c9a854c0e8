package git

import (
	"context"
	"path/filepath"
	"strings"
)

// HooksDir returns the folder in which git looks for hooks, which core.hooksPath may move.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := r.Output(ctx, "rev-parse", "--git-path", "hooks")
	return absolute(r.Dir, filepath.FromSlash(strings.TrimSuffix(string(out), "\n"))), err
}
