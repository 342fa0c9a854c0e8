// Package artifact checks that a built JavaScript file is one that a Miakapp
// control plane will finalize: a single classic script that loads no other code.
package artifact

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"unicode/utf8"
)

// The control plane's limits on an artifact.
const (
	MaxSize   = 2 << 20
	MaxTokens = 100_000
)

// MaxFaults bounds Report.Faults, since a 2 MiB file can hold 200,000 of them.
const MaxFaults = 100

// The kinds of Fault.
const (
	KindSize          = "size"
	KindEncoding      = "encoding"
	KindSyntax        = "syntax"
	KindUnterminated  = "unterminated"
	KindModuleSyntax  = "module_syntax"
	KindDynamicImport = "dynamic_import"
	KindSourceMap     = "source_map_directive"
	KindTokenCeiling  = "token_ceiling"
)

// Report is what Check found. The artifact can be published when Faults is empty.
type Report struct {
	SHA256 string
	Size   int
	// Tokens is counted as the control plane's parser counts them.
	Tokens int
	// Faults holds the first MaxFaults faults in the order of the source.
	Faults      []Fault
	FaultsTotal int
}

// Fault is one reason to refuse an artifact. Line and Column start at 1, and
// Column counts characters.
type Fault struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
}

func (f Fault) String() string {
	return fmt.Sprintf("%d:%d: %s: %s", f.Line, f.Column, f.Kind, f.Message)
}

// Digest returns the SHA-256 of src as unpadded base64url.
func Digest(src []byte) string {
	sum := sha256.Sum256(src)
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// Check parses src and reports all its faults at once. Of syntax errors it
// gives the first, since what follows one has no certain meaning.
func Check(src []byte) Report {
	report := Report{SHA256: Digest(src), Size: len(src)}
	faults := checkBytes(src)
	if faults == nil {
		report.Tokens, faults = checkScript(src)
	}
	report.FaultsTotal = len(faults)
	slices.SortStableFunc(faults, func(a, b fault) int { return cmp.Compare(a.offset, b.offset) })

	at := newCursor(src)
	for _, f := range faults[:min(len(faults), MaxFaults)] {
		for at.offset < f.offset {
			at.advance()
		}
		report.Faults = append(report.Faults, Fault{f.kind, f.message, at.line, at.column})
	}
	return report
}

// fault is a Fault whose place is still a byte offset.
type fault struct {
	offset        int
	kind, message string
}

// checkBytes finds what makes src not worth parsing.
func checkBytes(src []byte) []fault {
	switch {
	case len(src) == 0:
		return []fault{{0, KindSize, "the file is empty; build it first"}}
	case len(src) > MaxSize:
		return []fault{{0, KindSize, fmt.Sprintf("the file has more than %d bytes; minify it or drop a dependency", MaxSize)}}
	case bytes.HasPrefix(src, []byte("\xff\xfe")), bytes.HasPrefix(src, []byte("\xfe\xff")):
		return []fault{{0, KindEncoding, "the file is UTF-16; save it as UTF-8"}}
	}
	for offset := 0; offset < len(src); {
		r, size := utf8.DecodeRune(src[offset:])
		if r == utf8.RuneError && size == 1 {
			return []fault{{offset, KindEncoding, fmt.Sprintf("byte 0x%02X is not UTF-8; save the file as UTF-8", src[offset])}}
		}
		offset += size
	}
	return nil
}
