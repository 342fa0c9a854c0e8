package hook

import (
	"context"
	"errors"
	"time"

	"github.com/bifold/bifold/internal/ana/git"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/scan"
)

// lockPatience is how long a hook waits for a lock that it can do without.
const lockPatience = 200 * time.Millisecond

// Refresh brings the index up to date. It leaves alone the files of .ana/ that
// git tracks, since a change to them would stop the next checkout or rebase.
//
// A burst of edits or commits costs two scans: one runs, one waits, and the
// other callers return, as the one that waits will see their changes.
func Refresh(ctx context.Context, root *project.Root) error {
	leaveQueue, err := briefLock(ctx, root, "refresh-queue")
	if errors.Is(err, context.DeadlineExceeded) {
		return nil
	} else if err != nil {
		return err
	}
	unlock, err := root.Lock(ctx, "refresh")
	leaveQueue()
	if err != nil {
		return err
	}
	defer unlock()
	var opts scan.Options
	if repo, err := git.Open(root.Dir); err == nil {
		if opts.IndexOnly, err = repo.Tracks(ctx, project.ScanFile, project.SettingsFile); err != nil {
			return err
		}
	}
	_, err = scan.Save(ctx, root, opts)
	return err
}

func briefLock(ctx context.Context, root *project.Root, name string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	return root.Lock(ctx, name)
}
