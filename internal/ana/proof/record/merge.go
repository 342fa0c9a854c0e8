package record

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/proof"
	"github.com/bifold/bifold/internal/ana/proof/record/splice"
	"github.com/bifold/bifold/internal/safefile"
)

// settledKeys are a finding's fields that two branches may both have set. Both
// values are true, and each close keeps its own event, so ours stands.
var settledKeys = []string{"closed_reason", "closed_at", "closed_by", "promoted_to", "suggested_action", "file"}

// statusOrder is the life of a finding. Nothing reopens one, so the later status wins.
var statusOrder = []string{proof.Active, proof.Promoted, proof.Closed}

// Merged is what a merge brought in from the other side.
type Merged struct {
	AddedEntries int `json:"added_entries"`
	AddedEvents  int `json:"added_events"`
	// Problems lists the broken seals of the result.
	Problems []proof.Problem `json:"problems"`

	text  string
	chain *proof.Chain
}

// sides are the three texts of a merge. One is empty where that side has no chain.
type sides struct{ base, ours, theirs []byte }

// merger edits our text, so that what the other side left alone keeps its bytes.
type merger struct {
	// wanted holds the hashes that must come over even if we removed them.
	wanted map[string]bool
	clash  string
}

// merge never rewrites a sealed field, and never drops a record of ours.
func merge(texts sides) (*Merged, error) {
	ours, oursText, err := parseSide("our side", texts.ours)
	if err != nil {
		return nil, err
	}
	theirs, theirsText, err := parseSide("their side", texts.theirs)
	if err != nil {
		return nil, err
	}
	// Both sides may have mended a damaged ancestor, which then has nothing to say.
	base, baseText, err := parseSide("the ancestor", texts.base)
	if err != nil {
		base, baseText = &proof.Chain{}, emptyChain
	}
	m := &merger{wanted: ancestorsOfNew(base, theirs)}
	text := splice.Within(oursText, func(top string) string {
		return m.objects(splice.LayoutOf(oursText), "", gjson.Parse(baseText), gjson.Parse(top), gjson.Parse(theirsText))
	})
	if m.clash != "" {
		return nil, &bifold.Error{
			Kind: KindConflict, Message: fmt.Sprintf("the two sides changed %s in different ways", strings.TrimPrefix(m.clash, ".")),
			Remedy: "The chain was left unmerged. Make that value the same on both branches, then merge again.",
		}
	}
	chain, err := proof.Parse("the merged chain", []byte(text))
	if err != nil {
		return nil, err
	}
	merged := &Merged{Problems: chain.Problems(), text: text, chain: chain}
	merged.countFrom(ours)
	return merged, nil
}

func (m *Merged) countFrom(before *proof.Chain) {
	m.AddedEntries, m.AddedEvents = len(m.chain.Entries)-len(before.Entries), len(m.chain.Events)-len(before.Events)
}

func parseSide(side string, data []byte) (*proof.Chain, string, error) {
	if len(data) == 0 {
		data = []byte(emptyChain)
	}
	chain, err := proof.Parse(side+" of "+project.ChainFile, data)
	return chain, string(safefile.Text(data)), err
}

// ancestorsOfNew finds what their new records name, directly or not. A
// cherry-picked proof must bring those along, or its seal would be broken.
func ancestorsOfNew(base, theirs *proof.Chain) map[string]bool {
	old := map[string]bool{}
	for _, record := range base.Records() {
		old[record.Hash] = true
	}
	parents := map[string][]string{}
	var pending []string
	for _, record := range theirs.Records() {
		if parents[record.Hash] = record.Parents; !old[record.Hash] {
			pending = append(pending, record.Parents...)
		}
	}
	wanted := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		if hash := pending[0]; !wanted[hash] {
			wanted[hash], pending = true, append(pending, parents[hash]...)
		}
	}
	return wanted
}

func (m *merger) values(layout splice.Layout, at, key string, base, ours, theirs gjson.Result) string {
	isRecords := at == ".entries" || at == ".events"
	inFinding := strings.Contains(at, ".findings[")
	switch {
	case ours.Raw == theirs.Raw || base.Raw == theirs.Raw && !isRecords:
		return ours.Raw
	case ours.IsObject() && theirs.IsObject():
		return m.objects(layout, at, base, ours, theirs)
	case (isRecords || key == "findings") && ours.IsArray() && theirs.IsArray():
		return m.lists(layout, at, base, ours, theirs)
	case sameJSON(ours, theirs) || sameJSON(base, theirs):
		return ours.Raw
	case sameJSON(base, ours):
		return layout.Adopt(theirs.Raw)
	case inFinding && key == "status" && slices.Index(statusOrder, theirs.Str) > slices.Index(statusOrder, ours.Str):
		return theirs.Raw
	case inFinding && (key == "status" || slices.Contains(settledKeys, key)), key == "signature":
		return ours.Raw
	}
	m.clash = cmp.Or(m.clash, at)
	return ours.Raw
}

func sameJSON(a, b gjson.Result) bool {
	return a.Exists() == b.Exists() && reflect.DeepEqual(a.Value(), b.Value())
}

func (m *merger) objects(layout splice.Layout, at string, base, ours, theirs gjson.Result) string {
	text := ours.Raw
	for key, theirValue := range theirs.ForEach {
		baseValue, ourValue := splice.Member(base, key.Str), splice.Member(ours, key.Str)
		if at == "" && key.Str == "events" && !ourValue.IsArray() {
			ourValue = gjson.Parse("[]")
		}
		if !ourValue.Exists() && !sameJSON(baseValue, theirValue) {
			text = layout.Set(text, key.Str, layout.Adopt(theirValue.Raw))
		} else if ourValue.Exists() {
			if merged := m.values(layout.Inside(), at+"."+key.Str, key.Str, baseValue, ourValue, theirValue); merged != ourValue.Raw {
				text = layout.Set(text, key.Str, merged)
			}
		}
	}
	return text
}

// lists merges the items that both sides have, and appends those new on theirs.
func (m *merger) lists(layout splice.Layout, at string, base, ours, theirs gjson.Result) string {
	ours = gjson.Parse(ours.Raw)
	baseItems, ourItems := byIdentity(base), byIdentity(ours)
	var edits []splice.Edit
	var added []string
	for id, theirItem := range identified(theirs) {
		if ourItem, found := ourItems[id]; found {
			name := cmp.Or(ourItem.Get("slug").Str, ourItem.Get("id").Str)
			edits = append(edits, splice.Edit{Old: ourItem, New: m.values(layout.Inside(), at+"["+name+"]", "", baseItems[id], ourItem, theirItem)})
		} else if !baseItems[id].Exists() || m.wanted[id.name] {
			added = append(added, layout.Adopt(theirItem.Raw))
		}
	}
	return layout.Append(splice.Replace(ours.Raw, edits...), added...)
}

// identity tells an item from the others of its list, on every branch.
type identity struct {
	name   string
	repeat int
}

func identified(list gjson.Result) iter.Seq2[identity, gjson.Result] {
	return func(yield func(identity, gjson.Result) bool) {
		repeats := map[string]int{}
		for _, item := range list.ForEach {
			name := cmp.Or(item.Get("seal.hash").Str, item.Get("id").Str, item.Get("slug").Str+"@"+item.Get("completed_at").Str)
			if repeats[name]++; !yield(identity{name, repeats[name]}, item) {
				return
			}
		}
	}
}

func byIdentity(list gjson.Result) map[identity]gjson.Result { return maps.Collect(identified(list)) }
