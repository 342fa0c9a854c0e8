package proof

import "strings"

// Match is how a stored path answers to a query, under Anatomia's rules.
type Match string

// The kinds of match. Only an exact one is sure to be the same file.
const (
	NoMatch       Match = ""
	MatchExact    Match = "exact"
	MatchSuffix   Match = "suffix"
	MatchBasename Match = "basename"
)

// MatchPath compares the two as typed: nothing is cleaned or looked up.
func MatchPath(stored, query string) Match {
	switch {
	case stored == query:
		return MatchExact
	case baseName(stored) != baseName(query):
		return NoMatch
	case !strings.Contains(stored, "/"):
		return MatchBasename
	case !endsWithPath(stored, query) && !endsWithPath(query, stored):
		return NoMatch
	case !strings.Contains(query, "/"):
		return MatchBasename
	}
	return MatchSuffix
}

func endsWithPath(long, short string) bool {
	before, found := strings.CutSuffix(long, short)
	return found && strings.HasSuffix(before, "/")
}

// baseName is the last segment, ignoring trailing slashes.
func baseName(path string) string { return lastSegment(strings.TrimRight(path, "/")) }

func lastSegment(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// change is one file of one entry.
type change struct {
	entry *Entry
	file  string
}

// index counts the chain, and files its paths by base name, since two paths
// that match always share theirs.
func (c *Chain) index() {
	c.meta.ChainRuns = len(c.Entries)
	c.remarks, c.changes, c.timesChanged = map[string][]*Finding{}, map[string][]change{}, map[string]int{}
	add := func(remark *Finding) {
		if remark.File != "" && remark.Status == Active {
			c.remarks[baseName(remark.File)] = append(c.remarks[baseName(remark.File)], remark)
		}
	}
	for _, entry := range c.Entries {
		for _, finding := range entry.Findings {
			c.meta.Findings.add(finding)
			add(finding)
		}
		for _, concern := range entry.Concerns {
			add(concern)
		}
		for _, file := range entry.Files {
			c.changes[baseName(file)] = append(c.changes[baseName(file)], change{entry, file})
			c.timesChanged[file]++
		}
	}
}
