//go:build !unix

package git

import "time"

// changedAt has nothing to check where files have no change time.
func changedAt(string, time.Time) bool { return true }
