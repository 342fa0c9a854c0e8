// Package ignore applies .gitignore files without git: in a folder that is no
// repository, and where an answer has no time to start a process. It also reads
// .gitattributes, whose patterns are the same.
package ignore

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Matcher decides which paths the ignore files of a tree cover. It is not safe for concurrent use.
type Matcher struct {
	file  string
	parse func(line string) (rule, bool)
	read  func(path string) []byte
	rules map[string][]rule // by folder, ending in "/"; the root is ""
}

type rule struct {
	pattern                        string
	negated, anchored, foldersOnly bool
}

// New returns a matcher that gets each .gitignore from read, which returns nil
// for one that is absent.
func New(read func(path string) []byte) *Matcher {
	return &Matcher{file: ".gitignore", parse: parseRule, read: read, rules: map[string][]rule{}}
}

// Attribute returns a test of whether the .gitattributes files that read gives
// set an attribute on a file. It is not safe for concurrent use.
func Attribute(name string, read func(path string) []byte) func(file string) bool {
	parse := func(line string) (rule, bool) {
		fields := strings.Fields(line)
		for i := len(fields) - 1; i > 0; i-- {
			if attribute, value, _ := strings.Cut(fields[i], "="); strings.TrimLeft(attribute, "-!") == name {
				r, ok := parseRule(fields[0])
				ok = ok && !r.negated
				r.negated = attribute != name || value == "false"
				return r, ok
			}
		}
		return rule{}, false
	}
	return (&Matcher{file: ".gitattributes", parse: parse, read: read, rules: map[string][]rule{}}).covers
}

// Ignored reports whether a rule covers a path from the root, or a folder above
// it. The path of a folder ends in "/".
func (m *Matcher) Ignored(name string) bool {
	for i := range len(name) {
		if (name[i] == '/' || i == len(name)-1) && m.covers(name[:i+1]) {
			return true
		}
	}
	return false
}

// covers lets the last matching rule of the nearest file decide.
func (m *Matcher) covers(name string) bool {
	name, isFolder := strings.CutSuffix(name, "/")
	for folder := name; folder != ""; {
		folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		for _, r := range slices.Backward(m.rulesOf(folder)) {
			subject := name[len(folder):]
			if !r.anchored {
				subject = path.Base(subject)
			}
			if (isFolder || !r.foldersOnly) && doublestar.MatchUnvalidated(r.pattern, subject) {
				return !r.negated
			}
		}
	}
	return false
}

func (m *Matcher) rulesOf(folder string) []rule {
	rules, ok := m.rules[folder]
	if !ok {
		for line := range strings.Lines(strings.TrimPrefix(string(m.read(folder+m.file)), "\ufeff")) {
			if r, ok := m.parse(strings.TrimRight(line, "\r\n")); ok {
				rules = append(rules, r)
			}
		}
		m.rules[folder] = rules
	}
	return rules
}

func parseRule(line string) (rule, bool) {
	for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
		line = line[:len(line)-1]
	}
	if strings.HasPrefix(line, "#") {
		return rule{}, false
	}
	var r rule
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.foldersOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	if strings.HasSuffix(line, "/**") {
		line += "/*" // what is inside the folder, and not the folder itself
	}
	r.pattern = escapeBraces(strings.TrimPrefix(line, "/"))
	return r, r.pattern != "" && doublestar.ValidatePattern(r.pattern)
}

// escapeBraces keeps braces literal, as they are to git.
func escapeBraces(pattern string) string {
	var out strings.Builder
	escaped := false
	for _, c := range []byte(pattern) {
		if !escaped && (c == '{' || c == '}') {
			out.WriteByte('\\')
		}
		escaped = !escaped && c == '\\'
		out.WriteByte(c)
	}
	return out.String()
}
