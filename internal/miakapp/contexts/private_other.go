//go:build !unix

package contexts

import "io/fs"

// checkPrivate has no modes to read on Windows, where a profile is private already.
func checkPrivate(fs.FileInfo, fs.FileMode) error { return nil }
