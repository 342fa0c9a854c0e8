package contexts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	lockWait  = 5 * time.Second
	lockStale = 30 * time.Second
	lockPoll  = 25 * time.Millisecond
)

// lock takes the folder's lock the way the original CLI does, by creating a
// file, so that the two programs keep each other out. An flock would not.
func lock(ctx context.Context, dir string) (unlock func(), err error) {
	if err := makePrivate(dir); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	path := filepath.Join(dir, "lock")
	for {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			_ = file.Close()                           // nothing was written
			return func() { _ = os.Remove(path) }, nil // one left behind goes stale
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > lockStale && os.Remove(path) == nil {
			continue
		}
		select {
		case <-time.After(lockPoll):
		case <-ctx.Done():
			return nil, fmt.Errorf("another miakapp holds %s", path)
		}
	}
}

func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return errors.New("it is a link")
	}
	if err := checkPrivate(info, 0); err != nil {
		return err
	}
	return os.Chmod(dir, 0o700)
}
