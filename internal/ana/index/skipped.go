package index

import (
	"path"
	"strings"
)

// Reason says why a scan left a path out.
type Reason string

// The reasons for leaving a path out.
const (
	SkipIgnored    Reason = "ignored"
	SkipVendored   Reason = "vendored"
	SkipMinified   Reason = "minified"
	SkipBinary     Reason = "binary"
	SkipOversized  Reason = "oversized"
	SkipSymlink    Reason = "symlink"
	SkipRepository Reason = "repository" // a submodule, or another checkout inside this one
	SkipUnreadable Reason = "unreadable"
)

// Skip is a path that a scan left out.
type Skip struct {
	// Path ends in "/" for a folder with everything in it.
	Path   string
	Reason Reason
	// Stamp lets a rescan keep a reason that came from the file's content.
	Stamp Stamp
}

type skipRecord struct {
	stamp  Stamp
	reason uint64
}

// Skipped reports whether the scan left out a path, or a folder above it.
func (x *Index) Skipped(file string) (Skip, bool) {
	for name := file; ; {
		if i, ok := x.skippedPaths.search(name); ok {
			return Skip{Path: name, Reason: Reason(x.label(uint32(x.skipped[i].reason))), Stamp: x.skipped[i].stamp}, true
		}
		if name, _ = path.Split(strings.TrimSuffix(name, "/")); name == "" {
			return Skip{}, false
		}
	}
}

// SkipCounts counts the paths that were left out, by reason. A folder counts once.
func (x *Index) SkipCounts() map[Reason]int {
	counts := map[Reason]int{}
	for _, skip := range x.skipped {
		counts[Reason(x.label(uint32(skip.reason)))]++
	}
	return counts
}
