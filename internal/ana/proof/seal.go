package proof

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hiddeco/sshsig"
	"github.com/tidwall/gjson"
	"golang.org/x/crypto/ssh"

	"github.com/bifold/bifold/internal/ana/provenance"
)

// SealVersion names the choice of sealed fields and the way of hashing them.
const SealVersion = 1

// SignatureNamespace keeps a signature on a proof from being valid for anything else.
const SignatureNamespace = "ana-proof"

// An entry's seal leaves out what Anatomia rewrites: a finding's file, status,
// closed_* and suggested_action, and the entry's surface. It covers every
// command, since a recheck runs them, and all else that an answer quotes as verified.
var (
	sealedEntryKeys = []string{
		"slug", "feature", "result", "completed_at", "method", "commit", "base_commit", "uncommitted",
		"file_hashes", "contract", "assertions", "hashes", "modules_touched", "scope_summary", "kind", "build_concerns",
	}
	sealedFindingKeys = []string{"id", "summary", "severity", "original_file", "line", "line_context", "check", "category", "anchor"}
	sealedSealKeys    = []string{"version", "parents"}
)

// Record is what an entry and an event share: their stored text and its seal.
type Record struct {
	// JSON is the stored object. Its Index is its offset in the chain's text.
	JSON gjson.Result
	// Hash, Parents and Signature are as stored, and empty without a seal.
	Hash      string
	Parents   []string
	Signature string

	chain   *Chain
	isEntry bool
	// ours says that the record has fields which only ana writes, so it must have a seal.
	ours   bool
	method provenance.Method
	// children are the records that name it. They are linked only where a recheck failed.
	children []*Record

	// A seal is checked when first asked about, as a question cites few records.
	checked sync.Once
	fault   *Problem
	signer  string
}

// Problem is a record whose seal is broken.
type Problem struct {
	// Record is an entry's slug, or describes an event.
	Record  string `json:"record"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *Record) readSeal(seal gjson.Result) {
	r.ours = true
	r.Hash, r.Signature = seal.Get("hash").Str, seal.Get("signature").Str
	r.Parents = distinctStrings(seal.Get("parents"))
	if r.Hash != "" {
		r.chain.sealed[r.Hash] = true
	}
}

// Name identifies the record to a person.
func (r *Record) Name() string {
	get := func(key string) string { return r.JSON.Get(key).Str }
	switch {
	case r.isEntry:
		return get("slug")
	case get("finding") != "":
		return fmt.Sprintf("%s of %s at %s", get("type"), get("finding"), get("at"))
	}
	return fmt.Sprintf("%s of %s at %s", get("type"), get("slug"), get("at"))
}

// SealState checks the record's hash, parents and signature.
func (r *Record) SealState() provenance.Seal {
	switch {
	case !r.ours:
		return provenance.SealNone
	case r.Problem() != nil:
		return provenance.SealBroken
	case r.signer != "":
		return provenance.SealSigned
	}
	return provenance.SealValid
}

// Signer is the fingerprint of the key whose signature matches the record, or "".
// Whether that key is trusted is a question for an allowed-signers file.
func (r *Record) Signer() string {
	if r.Problem() != nil {
		return ""
	}
	return r.signer
}

// Problem says why the seal is broken, or is nil.
func (r *Record) Problem() *Problem {
	r.checked.Do(func() {
		if code, message := r.checkSeal(); code != "" {
			r.fault = &Problem{Record: r.Name(), Code: code, Message: message}
		}
	})
	return r.fault
}

func (r *Record) checkSeal() (code, message string) {
	if !r.ours {
		return "", ""
	}
	if r.Hash == "" {
		return "missing_seal", "it has ana's fields and no seal"
	}
	if version := r.JSON.Get("seal.version"); version.Int() > SealVersion {
		return "unknown_version", fmt.Sprintf("its seal is of version %s, which needs a newer ana", version.Raw)
	}
	hash := EventHash
	if r.isEntry {
		hash = EntryHash
	}
	if hash(r.JSON) != r.Hash {
		return "hash_mismatch", "it was edited after it was sealed"
	}
	if at := slices.IndexFunc(r.Parents, func(parent string) bool { return !r.chain.sealed[parent] }); at >= 0 {
		return "missing_parent", fmt.Sprintf("the earlier record %s that it names is gone", r.Parents[at])
	}
	if r.Signature == "" {
		return "", ""
	}
	signature, err := sshsig.Unarmor([]byte(r.Signature))
	if err == nil {
		err = sshsig.Verify(strings.NewReader(r.Hash), signature, signature.PublicKey, signature.HashAlgorithm, SignatureNamespace)
	}
	if err != nil {
		return "bad_signature", "its signature does not match it"
	}
	r.signer = ssh.FingerprintSHA256(signature.PublicKey)
	return "", ""
}

// Records lists the entries, then the events.
func (c *Chain) Records() []*Record {
	records := make([]*Record, 0, len(c.Entries)+len(c.Events))
	for _, entry := range c.Entries {
		records = append(records, &entry.Record)
	}
	for _, event := range c.Events {
		records = append(records, &event.Record)
	}
	return records
}

// Problems lists every broken seal.
func (c *Chain) Problems() []Problem {
	problems := []Problem{}
	for _, record := range c.Records() {
		if problem := record.Problem(); problem != nil {
			problems = append(problems, *problem)
		}
	}
	return problems
}

// Heads lists, sorted, the sealed records that no record names: the parents of the next one.
func (c *Chain) Heads() []string {
	named := map[string]bool{}
	for _, record := range c.Records() {
		for _, parent := range record.Parents {
			named[parent] = true
		}
	}
	heads := []string{}
	for hash := range c.sealed {
		if !named[hash] {
			heads = append(heads, hash)
		}
	}
	slices.Sort(heads)
	return heads
}

// EntryHash is the hash that seals an entry.
func EntryHash(entry gjson.Result) string {
	var findings []string
	for _, finding := range entry.Get("findings").Array() {
		findings = append(findings, object(members(finding, sealedFindingKeys)))
	}
	return sealHash(entry, append(members(entry, sealedEntryKeys), `"findings":[`+strings.Join(findings, ",")+"]"))
}

// EventHash is the hash that seals an event. Nothing rewrites one, so it covers every field.
func EventHash(event gjson.Result) string {
	var covered []string
	for key, value := range event.ForEach {
		if key.Str != "seal" {
			covered = append(covered, key.Raw+":"+value.Raw)
		}
	}
	return sealHash(event, covered)
}

// sealHash hashes the canonical form (RFC 8785), which no change of layout,
// key order or escaping alters.
func sealHash(record gjson.Result, covered []string) string {
	text := jsontext.Value(object(append(covered, `"seal":`+object(members(record.Get("seal"), sealedSealKeys)))))
	if err := text.Canonicalize(allowCutText); err != nil {
		return ""
	}
	return Digest(text)
}

func members(stored gjson.Result, keys []string) []string {
	var kept []string
	for key, value := range stored.ForEach {
		if slices.Contains(keys, key.Str) {
			kept = append(kept, key.Raw+":"+value.Raw)
		}
	}
	return kept
}

func object(members []string) string { return "{" + strings.Join(members, ",") + "}" }

// Digest identifies content. Text is hashed with LF line ends, so that a
// checkout on Windows is not a change.
func Digest(content []byte) string {
	if bytes.IndexByte(content, 0) < 0 && bytes.IndexByte(content, '\r') >= 0 {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(content))
}
