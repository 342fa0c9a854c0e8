//go:build unix

package git

import (
	"time"

	"golang.org/x/sys/unix"
)

// describes reports whether git's notes still fit a file. They include its
// change time, which no program can set back.
func (c *cached) describes(path string) bool {
	var stat unix.Stat_t
	return unix.Lstat(path, &stat) == nil && uint32(stat.Size) == c.size &&
		time.Unix(stat.Mtim.Unix()).Equal(c.modified) && time.Unix(stat.Ctim.Unix()).Equal(c.changed)
}
