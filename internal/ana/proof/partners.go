package proof

import (
	"cmp"
	"slices"
	"strings"
)

// Anatomia's thresholds for saying that two files change together.
const (
	minEntriesPerFile = 3
	minTogether       = 2
	maxFilesPerEntry  = 40
)

// Partner is a file that past proofs changed together with another.
type Partner struct {
	File string
	// Together of the Of proofs that changed the other file changed this one too.
	Together, Of int
	// Slugs names those proofs, sorted.
	Slugs []string
}

// ChangedWith lists what at least two proofs changed together with exactly this
// file, most often first. Sweeping changes are not evidence.
func (c *Chain) ChangedWith(file string) []Partner {
	same := func(stored string) bool { return stored == file }
	return partnersIn(c.holders(file, same), same)
}

// Partners is ChangedWith under Anatomia's rules: the query is matched loosely,
// rare files are left out, and so is the query's own test or source, which
// droppedTwin reports.
func (c *Chain) Partners(query string) (partners []Partner, droppedTwin bool) {
	matches := func(stored string) bool { return MatchPath(stored, query) != NoMatch }
	holders := c.holders(query, matches)
	if len(holders) < minEntriesPerFile {
		return nil, false
	}
	partners = slices.DeleteFunc(partnersIn(holders, matches), func(partner Partner) bool {
		if c.timesChanged[partner.File] < minEntriesPerFile {
			return true
		}
		twin := testTwins(partner.File, query)
		droppedTwin = droppedTwin || twin
		return twin
	})
	return partners, droppedTwin
}

// holders lists the entries that changed a file which matches and has the query's base name.
func (c *Chain) holders(query string, matches func(string) bool) []*Entry {
	var entries []*Entry
	for _, change := range c.changes[baseName(query)] {
		if matches(change.file) {
			entries = append(entries, change.entry)
		}
	}
	return slices.Compact(entries)
}

func partnersIn(entries []*Entry, isQuery func(string) bool) []Partner {
	slugs, focused := map[string][]string{}, 0
	for _, entry := range entries {
		if len(entry.Files) > maxFilesPerEntry {
			continue
		}
		focused++
		for _, file := range entry.Files {
			slugs[file] = append(slugs[file], entry.Slug)
		}
	}
	var partners []Partner
	for file, named := range slugs {
		if together := len(named); together >= minTogether && !isQuery(file) {
			slices.Sort(named)
			named = slices.DeleteFunc(slices.Compact(named), func(slug string) bool { return slug == "" })
			partners = append(partners, Partner{File: file, Together: together, Of: focused, Slugs: named})
		}
	}
	slices.SortFunc(partners, func(a, b Partner) int { return cmp.Or(b.Together-a.Together, cmp.Compare(a.File, b.File)) })
	return partners
}

// testTwins reports whether one path is the test of the other.
func testTwins(candidate, query string) bool {
	plainCandidate, candidateIsTest := withoutTestMark(candidate)
	plainQuery, queryIsTest := withoutTestMark(query)
	switch {
	case candidateIsTest == queryIsTest:
		return false
	case !strings.Contains(candidate, "/") || !strings.Contains(query, "/"):
		return stem(plainCandidate, candidateIsTest) == stem(plainQuery, queryIsTest)
	}
	return MatchPath(withoutLayout(plainCandidate), withoutLayout(plainQuery)) != NoMatch
}

// withoutTestMark turns a/b.test.ts into a/b.ts.
func withoutTestMark(path string) (plain string, isTest bool) {
	rest, extension := splitExtension(path)
	rest, mark := splitExtension(rest)
	if strings.EqualFold(mark, ".test") || strings.EqualFold(mark, ".spec") {
		return rest + extension, true
	}
	return path, false
}

// stem drops one extension, after the one that belonged to a test's ending.
func stem(plain string, isTest bool) string {
	name, _ := splitExtension(lastSegment(plain))
	if isTest {
		name, _ = splitExtension(name)
	}
	return name
}

func splitExtension(path string) (rest, extension string) {
	dot := strings.LastIndexAny(path, "./")
	if dot < 0 || path[dot] == '/' || dot == len(path)-1 {
		return path, ""
	}
	return path[:dot], path[dot:]
}

// withoutLayout blanks the folders that part tests from sources, keeping their slashes.
func withoutLayout(path string) string {
	segments := strings.Split(path, "/")
	for i, folder := range segments[:len(segments)-1] {
		if slices.Contains([]string{"src", "test", "tests", "__tests__"}, strings.ToLower(folder)) {
			segments[i] = ""
		}
	}
	return strings.Join(segments, "/")
}
