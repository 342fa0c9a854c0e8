package index

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// One letter says nothing, and what is longer than any name is a digest or encoded data.
const (
	minTermLength = 2
	maxTermLength = 64
)

// Identifiers yields the runs of letters, digits and underscores in text that
// do not start with a digit. It knows no language, so names in comments,
// strings and prose count too.
func Identifiers(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, end := nextIdentifier(text, 0); start < end; start, end = nextIdentifier(text, end) {
			if !yield(text[start:end]) {
				return
			}
		}
	}
}

// wordBytes marks the ASCII bytes of an identifier.
var wordBytes = func() (set [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_" {
		set[c] = true
	}
	return set
}()

// nextIdentifier finds the first identifier from text[i] on. With none, start equals end.
func nextIdentifier(text string, i int) (start, end int) {
	for i < len(text) {
		for i < len(text) && text[i] < utf8.RuneSelf && !wordBytes[text[i]] {
			i++
		}
		start = i
		gap := 0
		for gap == 0 {
			for i < len(text) && wordBytes[text[i]] {
				i++
			}
			if i == len(text) || text[i] < utf8.RuneSelf {
				break
			}
			if r, size := utf8.DecodeRuneInString(text[i:]); unicode.IsLetter(r) || unicode.IsMark(r) {
				i += size
			} else {
				gap = size
			}
		}
		if n := i - start; n >= minTermLength && n <= maxTermLength && text[start] > '9' {
			return start, i
		}
		i += gap
	}
	return i, i
}

// Name returns the form in which a whole identifier is indexed, so that
// maxAge, MaxAge and MAX_AGE are one name.
func Name(identifier string) string {
	return strings.ToLower(strings.ReplaceAll(identifier, "_", ""))
}

// Words yields the words of an identifier in lower case: "parseHTTPDate_v2"
// gives parse, http, date and v2. Single letters are left out.
func Words(identifier string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= len(identifier); i++ {
			if i < len(identifier) && identifier[i] != '_' && !startsWord(identifier, i) {
				continue
			}
			word := strings.TrimPrefix(identifier[start:i], "_")
			if len(word) >= minTermLength && word[0] > '9' && !yield(strings.ToLower(word)) {
				return
			}
			start = i
		}
	}
}

// startsWord reports a capital that follows a small letter or a digit, or that ends an acronym.
func startsWord(s string, i int) bool {
	upper := func(c byte) bool { return 'A' <= c && c <= 'Z' }
	if i == 0 || !upper(s[i]) {
		return false
	}
	if !upper(s[i-1]) {
		return true
	}
	lowerAt := func(j int) bool { return j < len(s) && 'a' <= s[j] && s[j] <= 'z' }
	// The s of "URLs" is a plural, not the second letter of a word.
	return lowerAt(i+1) && (s[i+1] != 's' || lowerAt(i+2))
}
