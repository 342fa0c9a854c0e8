package proof

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/provenance"
	"github.com/bifold/bifold/internal/safefile"
)

// ConflictMarker starts the line with which git opens a conflict.
const ConflictMarker = "<<<<<<<"

// Tiny values cost far more memory than their text, so they are bounded too. Both
// limits are above what a real chain of MaxChainBytes holds.
const (
	maxCommas = 2_000_000
	maxItems  = 200_000 // entries, events, findings and concerns together
)

var errTooMany = fmt.Errorf("the chain is over the limit of %d records and findings, or of %d values", maxItems, maxCommas)

// JavaScript writes half a surrogate pair where it cuts a string short.
var allowCutText = jsontext.AllowInvalidUTF8(true)

// damage is what is wrong with a chain's text, and at which byte.
type damage struct {
	offset int64
	cause  error
}

// Parse decodes a chain, which failures call name. Anatomia validates nothing,
// so a field of an unexpected type reads as absent; only the lists must be lists
// of objects. A key that appears twice is refused, as a seal could cover one
// value while a reader took the other.
func Parse(name string, data []byte) (*Chain, error) {
	text := safefile.Text(data)
	found := checkSyntax(text)
	parser := parser{chain: &Chain{sealed: map[string]bool{}}}
	if found == nil {
		// Nothing else holds text, so the chain's strings can share its memory.
		parser.readChain(gjson.Parse(unsafe.String(unsafe.SliceData(text), len(text))))
		found = parser.damage
	}
	if found == nil {
		parser.chain.index()
		return parser.chain, nil
	}
	remedy := "It was left as it is. Mend it, or restore it with `git restore " + project.ChainFile + "`."
	if errors.Is(found.cause, errTooMany) {
		remedy = ArchiveRemedy
	} else if at := bytes.Index(text, []byte("\n"+ConflictMarker)); at >= 0 || bytes.HasPrefix(text, []byte(ConflictMarker)) {
		found = &damage{int64(at + 1), errors.New("git left a merge conflict here")}
		remedy = "It was left as it is. Run `ana proof merge` to keep the records of both sides."
	}
	line, column := safefile.Position(text, found.offset)
	failure := project.Corrupt(fmt.Sprintf("%s:%d:%d", name, line, column), nil, found.cause, remedy)
	failure.Details = map[string]any{"code": "PARSE_ERROR", "file": name, "line": line, "column": column}
	return nil, failure
}

func checkSyntax(text []byte) *damage {
	if bytes.Count(text, []byte{','}) > maxCommas {
		return &damage{0, errTooMany}
	}
	if !utf8.Valid(text) {
		valid := 0
		for r, size := utf8.DecodeRune(text); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRune(text[valid:]) {
			valid += size
		}
		return &damage{int64(valid), errors.New("the text is not UTF-8")}
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), allowCutText)
	_, err := decoder.ReadValue()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return &damage{syntax.ByteOffset, syntax.Err}
	}
	if errors.Is(err, io.EOF) {
		return &damage{0, errors.New("the file is empty")}
	}
	if rest := bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return &damage{int64(len(text) - len(rest)), errors.New("there is more text after the chain")}
	}
	return nil
}

type parser struct {
	chain  *Chain
	items  int
	damage *damage
}

func (p *parser) refuse(value gjson.Result, format string, args ...any) {
	if p.damage == nil {
		p.damage = &damage{int64(value.Index), fmt.Errorf(format, args...)}
	}
}

// eachObject visits the items of a list of objects. null is an empty list.
func (p *parser) eachObject(key string, list gjson.Result, visit func(gjson.Result)) {
	if list.Type == gjson.Null {
		return
	}
	if !list.IsArray() {
		p.refuse(list, "%q must be a list", key)
		return
	}
	for _, item := range list.ForEach {
		if !item.IsObject() {
			p.refuse(item, "each item of %q must be an object", key)
			return
		}
		if p.items++; p.items > maxItems {
			p.refuse(item, "%w", errTooMany)
			return
		}
		visit(item)
	}
}

func (p *parser) readChain(top gjson.Result) {
	var entries, events gjson.Result
	for key, value := range top.ForEach {
		switch key.Str {
		case "entries":
			entries = value
		case "events":
			events = value
		}
	}
	if !entries.IsArray() {
		p.refuse(entries, `a chain is an object with a list of "entries"`)
	}
	p.eachObject("entries", entries, p.readEntry)
	p.eachObject("events", events, p.readEvent)
	p.chain.linkRechecks()
}

func (p *parser) readEntry(stored gjson.Result) {
	entry := &Entry{Record: Record{JSON: stored, chain: p.chain, isEntry: true}}
	for key, value := range stored.ForEach {
		switch key.Str {
		case "slug":
			entry.Slug = value.Str
		case "feature":
			entry.Feature = value.Str
		case "result":
			entry.Result = value.Str
		case "scope_summary":
			entry.Scope = value.Str
		case "kind":
			entry.Kind = value.Str
		case "completed_at":
			entry.CompletedAt = value.Str
			entry.completed, _ = time.Parse(time.RFC3339, value.Str) // Zero leaves freshness unknown.
		case "modules_touched":
			entry.Files = distinctStrings(value)
		case "findings":
			p.eachObject(key.Str, value, func(item gjson.Result) {
				entry.Findings = append(entry.Findings, p.readFinding(entry, item, false))
			})
		case "build_concerns":
			p.eachObject(key.Str, value, func(item gjson.Result) {
				entry.Concerns = append(entry.Concerns, p.readFinding(entry, item, true))
			})
		case "assertions":
			entry.ours = entry.ours || strings.Contains(value.Raw, `"output_digest"`) && value.Get("#(output_digest)").Exists()
		case "method":
			entry.ours, entry.method = true, provenance.Method(value.Str)
		case "commit":
			entry.ours = true
		case "file_hashes":
			entry.ours, entry.FileHashes = true, map[string]string{}
			for file, digest := range value.ForEach {
				entry.FileHashes[file.Str] = digest.Str
			}
		case "seal":
			entry.readSeal(value)
		}
	}
	p.chain.Entries = append(p.chain.Entries, entry)
}

func (p *parser) readFinding(entry *Entry, stored gjson.Result, concern bool) *Finding {
	finding := &Finding{JSON: stored, Entry: entry, Status: Active, Concern: concern, order: p.items}
	for key, value := range stored.ForEach {
		switch key.Str {
		case "id":
			finding.ID = value.Str
		case "category":
			finding.Category = value.Str
		case "summary":
			finding.Summary = value.Str
		case "file":
			finding.File = value.Str
		case "line":
			finding.Line = max(int(value.Int()), 0)
		case "severity":
			finding.Severity = value.Str
		case "check":
			finding.Check = value.Str
		case "status":
			if !concern {
				finding.Status = cmp.Or(value.Str, Active)
			}
		}
	}
	return finding
}

func (p *parser) readEvent(stored gjson.Result) {
	event := &Event{
		Record: Record{JSON: stored, chain: p.chain, ours: true},
		Type:   stored.Get("type").Str, At: stored.Get("at").Str, Slug: stored.Get("slug").Str, Result: stored.Get("result").Str,
	}
	event.readSeal(stored.Get("seal"))
	p.chain.Events = append(p.chain.Events, event)
}

func distinctStrings(list gjson.Result) []string {
	var distinct []string
	seen := map[string]bool{"": true}
	for _, item := range list.ForEach {
		if !seen[item.Str] {
			seen[item.Str] = true
			distinct = append(distinct, item.Str)
		}
	}
	return distinct
}
