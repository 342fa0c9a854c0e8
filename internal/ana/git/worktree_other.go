//go:build !unix

package git

import "os"

// describes reports whether git's notes still fit a file.
func (c *cached) describes(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && uint32(info.Size()) == c.size && info.ModTime().Equal(c.modified)
}
