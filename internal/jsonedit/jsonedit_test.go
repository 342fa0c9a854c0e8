package jsonedit

import (
	"encoding/json"
	"strings"
	"testing"
)

var entry = []string{"servers", "new"}

// Each of these gets {"a": 1} at entry, and is as before once that is deleted.
var insertions = map[string]struct{ before, after string }{
	"empty object": {
		"{\n  \"servers\": {}\n}\n",
		"{\n  \"servers\": {\n    \"new\": {\n      \"a\": 1\n    }\n  }\n}\n",
	},
	"tabs and CRLF": {
		"{\r\n\t\"servers\": {\r\n\t\t\"old\": 1\r\n\t}\r\n}",
		"{\r\n\t\"servers\": {\r\n\t\t\"old\": 1,\r\n\t\t\"new\": {\r\n\t\t\t\"a\": 1\r\n\t\t}\r\n\t}\r\n}",
	},
	"comments stay with their lines": {
		"// top\n{\n \"servers\": {\n  \"old\": 1 // mine \n  /* \"off\": 2 */\n }\n} // end",
		"// top\n{\n \"servers\": {\n  \"old\": 1, // mine \n  /* \"off\": 2 */\n  \"new\": {\n   \"a\": 1\n  }\n }\n} // end",
	},
	"trailing commas": {
		"{\n \"servers\": {\n  \"old\": 1,\n },\n}",
		"{\n \"servers\": {\n  \"old\": 1,\n  \"new\": {\n   \"a\": 1\n  },\n },\n}",
	},
	"only a comment inside": {
		"{\n \"servers\": { // none yet\n }\n}",
		"{\n \"servers\": { // none yet\n  \"new\": {\n   \"a\": 1\n  }\n }\n}",
	},
	"one line": {`{"servers": { "old": 1 }}`, `{"servers": { "old": 1, "new": {"a":1} }}`},
}

func TestSetThenDeleteKeepsEveryOtherByte(t *testing.T) {
	for name, test := range insertions {
		added, err := Set([]byte(test.before), entry, map[string]int{"a": 1})
		if err != nil || string(added) != test.after {
			t.Errorf("%s: Set gave %q, %v", name, added, err)
		}
		if removed, err := Delete([]byte(test.after), entry); err != nil || string(removed) != test.before {
			t.Errorf("%s: Delete gave %q, %v", name, removed, err)
		}
	}
}

func TestSet(t *testing.T) {
	const fresh = "{\n  \"servers\": {\n    \"new\": \"<é>\"\n  }\n}\n"
	for before, want := range map[string]string{
		"":           fresh,
		"// nothing": "// nothing\n" + fresh,
		`{"servers": {"new": /* a */ [1] /* b */}}`: `{"servers": {"new": /* a */ "<é>" /* b */}}`,
		`{"servers": {"n\u0065w": 1}}`:              `{"servers": {"n\u0065w": "<é>"}}`,
	} {
		if got, err := Set([]byte(before), entry, "<é>"); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}

func TestDeleteBeforeAnotherMember(t *testing.T) {
	for before, want := range map[string]string{
		"{\"servers\": {\n // a\n \"new\": 1,\n \"old\": 2\n}}": "{\"servers\": {\n // a\n \"old\": 2\n}}",
		"{\"servers\": { // a\n \"new\": 1, \"old\": 2}}":       "{\"servers\": { // a\n \"old\": 2}}",
		"{\"servers\": {\"new\": 1 // a\n, \"old\": 2}}":        "{\"servers\": { // a\n \"old\": 2}}",
	} {
		if got, err := Delete([]byte(before), entry); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"a\": 1\n \"b\": 2}":         "line 3, column 2",
		`[]`:                               "the top level is not an object",
		`{"servers": null}`:                `"servers" is not an object`,
		`{"servers": {}, "servers": {}}`:   `"servers" is given twice`,
		`{"token": hunter2}`:               "invalid value",
		strings.Repeat("[", maxBrackets+1): "opening brackets",
	} {
		_, err := Set([]byte(text), entry, 1)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

// FuzzEdit checks that an edit does what it says and leaves the neighbour alone.
func FuzzEdit(f *testing.F) {
	for _, test := range insertions {
		f.Add([]byte(test.before))
		f.Add([]byte(test.after))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		neighbour := func(text []byte) string {
			var old json.RawMessage
			_, _ = Get(text, []string{"servers", "old"}, &old)
			return strings.Join(strings.Fields(string(old)), "")
		}
		added, err := Set(text, entry, 7)
		if err != nil {
			return
		}
		var got int
		if _, err := Get(added, entry, &got); err != nil || got != 7 || neighbour(added) != neighbour(text) {
			t.Fatalf("Set gave %q (%v)", added, err)
		}
		removed, err := Delete(added, entry)
		if found, getErr := Get(removed, entry, &got); err != nil || getErr != nil || found || neighbour(removed) != neighbour(text) {
			t.Fatalf("Delete gave %q (%v, %v)", removed, err, getErr)
		}
	})
}
