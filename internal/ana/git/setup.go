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

// Tracks reports whether any of the paths is under version control.
func (r *Repo) Tracks(ctx context.Context, paths ...string) (bool, error) {
	out, err := r.Output(ctx, append([]string{"ls-files", "--"}, paths...)...)
	return len(out) > 0, err
}

// HasSetting reports whether git's configuration gives a key a value.
func (r *Repo) HasSetting(ctx context.Context, key string) (bool, error) {
	_, err := r.Output(ctx, "config", key)
	if Exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}
