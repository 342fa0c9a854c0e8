package flows

import (
	"fmt"
	"reflect"
	"strings"
)

const (
	hidden = "[secret]"
	// A shorter secret would match all over the report.
	minSecretBytes = 4
	// A secret is known by this many first bytes, which also hides a cut copy.
	prefixBytes = 16
	// maxTextBytes is the longest text that is shown, and the longest dotted name.
	maxTextBytes = 256
)

// redactor hides each secret wherever the export repeats it: in a name, a topic,
// a host. It maps a secret's first bytes to its length, so that its time does
// not depend on how many secrets there are.
type redactor map[string]int

func (r redactor) add(secret string) {
	if len(secret) >= minSecretBytes {
		prefix := secret[:min(len(secret), prefixBytes)]
		r[prefix] = max(r[prefix], len(secret))
	}
}

// clean returns text from the export as it may be shown.
func (r redactor) clean(text string) string {
	var shown strings.Builder
	hiddenUntil := 0
	for i := range min(len(text), maxTextBytes) {
		wasHidden := i < hiddenUntil
		for size := minSecretBytes; len(r) > 0 && size <= min(prefixBytes, len(text)-i); size++ {
			hiddenUntil = max(hiddenUntil, i+r[text[i:i+size]])
		}
		if i >= hiddenUntil {
			shown.WriteByte(text[i])
		} else if !wasHidden {
			shown.WriteString(hidden)
		}
	}
	if len(text) > max(maxTextBytes, hiddenUntil) {
		shown.WriteString("…")
	}
	return strings.ToValidUTF8(shown.String(), "")
}

// finish cuts every list of a report to limit, and cleans every plain string.
// It works by reflection so that a field that is added later cannot be missed.
func (r redactor) finish(report *Report, limit int, totals map[string]int) {
	var visit func(value reflect.Value, path string)
	visit = func(value reflect.Value, path string) {
		switch {
		case value.Type() == reflect.TypeFor[string]():
			value.SetString(r.clean(value.String()))
		case value.Kind() == reflect.Struct:
			for field, inner := range value.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				visit(inner, strings.Trim(path+"."+name, "."))
			}
		case value.Kind() == reflect.Slice:
			if value.Len() > limit {
				totals[path] = value.Len()
				value.SetLen(limit)
			}
			for i := range value.Len() {
				visit(value.Index(i), fmt.Sprintf("%s[%d]", path, i))
			}
		}
	}
	visit(reflect.ValueOf(report).Elem(), "")
}
