//go:build unix

package git

import (
	"time"

	"golang.org/x/sys/unix"
)

// changedAt checks a file's change time, which no program can set back.
func changedAt(path string, when time.Time) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) == nil && time.Unix(stat.Ctim.Unix()).Equal(when)
}
