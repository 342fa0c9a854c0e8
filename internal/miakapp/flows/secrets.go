package flows

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/bifold/bifold/internal/terminal"
)

const (
	// maxSearchBytes bounds the time that the patterns take on one export. A text
	// counts once for each pattern whose hints it holds.
	maxSearchBytes = 16 << 20
	// minSearchBytes is what starting a pattern costs, in bytes of text.
	minSearchBytes = 64
	// MaxSecrets is how many fields of an export may hold a secret.
	MaxSecrets = 50_000
)

// secret is a field that holds one or more secrets.
type secret struct {
	node  *node
	field string
	line  int // of the first; 0 in a field of one line
	what  Prose
	count int
}

// Node-RED nodes hold many settings as {name, value} pairs, under various keys:
// environment variables, HTTP headers, and the rules of change, inject and switch.
var (
	pairNames = []string{"name", "key", "keyType", "keyValue", "p", "property", "field"}
	// pairValues maps a value's key to the key of its type.
	pairValues = map[string]string{"value": "type", "valueValue": "valueType", "to": "tot", "v": "vt", "template": ""}
	// referenceTypes make a value the name of a secret that is kept elsewhere.
	referenceTypes = []string{"msg", "flow", "global", "env", "jsonata", "bool", "conf-type"}
	codeFields     = []string{"func", "initialize", "finalize", "format", "template", "code", "script", "data"}
	userFields     = []string{"user", "username", "host"}
)

// secretSearch goes through the fields of one node.
type secretSearch struct {
	*Export
	node *node
	// checksPassword says that what a person types as a password is sent to the node.
	checksPassword bool
	path           []string
}

func (e *Export) findSecrets() {
	e.redactor = redactor{}
	checkers := map[string]bool{}
	for _, n := range e.nodes {
		if n.text("mode") == "password" || strings.Contains(n.fields.Raw, `type=\"password\"`) {
			for _, id := range n.wires() {
				checkers[id] = true
			}
		}
	}
	for _, n := range e.nodes {
		search := secretSearch{Export: e, node: n, checksPassword: checkers[n.id]}
		pairClass := plainName
		if search.checksPassword && n.kind == "switch" {
			pairClass = passwordName
		}
		search.object(n.fields, plainName, pairClass)
	}
}

// object searches each member. floor is the least class of any of them, and
// pairClass is what the name of the enclosing pair says of its value.
func (s *secretSearch) object(object gjson.Result, floor, pairClass nameClass) {
	references := map[string]bool{}
	for key, value := range object.ForEach {
		// The name of the node itself is a title, such as "Check password".
		if slices.Contains(pairNames, key.Str) && (key.Str != "name" || len(s.path) > 0) {
			pairClass = max(pairClass, classify(value.Str))
		}
		if slices.Contains(referenceTypes, value.Str) {
			references[key.Str] = true
		}
	}
	for key, value := range object.ForEach {
		name, class := key.Str, floor
		typeKey, isPairValue := pairValues[name]
		switch {
		case references[name+"Type"], references[name+"type"], isPairValue && references[typeKey], slices.Contains(userFields, name):
			class = plainName
		case isPairValue:
			class = max(class, pairClass)
		case name == "credentials" && value.IsObject():
			class = passwordName
		default:
			class = max(class, classify(name))
		}
		s.path = append(s.path, name)
		s.text(name, plainName) // Keys are shown too, as the paths of variables.
		s.value(value, class, pairClass)
		s.path = s.path[:len(s.path)-1]
	}
}

func (s *secretSearch) value(value gjson.Result, class, pairClass nameClass) {
	switch {
	case value.IsObject() && s.path[len(s.path)-1] == "credentials":
		s.object(value, class, plainName)
	case value.IsObject():
		// In {"password": {"type": "str", "value": ...}}, the key names the pair.
		s.object(value, plainName, max(class, pairClass))
	case value.IsArray():
		for index, element := range value.ForEach {
			s.path = append(s.path, strconv.Itoa(int(index.Num)))
			s.value(element, class, pairClass)
			s.path = s.path[:len(s.path)-1]
		}
	case value.Type == gjson.String:
		s.text(value.Str, class)
	case value.Type == gjson.Number && class == passwordName && len(value.Raw) >= minSecretBytes:
		s.text(value.Raw, class)
	}
}

// text searches one string, which may be a secret as a whole or hold some.
func (s *secretSearch) text(text string, class nameClass) {
	if len(s.secrets) > MaxSecrets {
		return
	}
	if class == plainName {
		text = withoutDataURLs(text)
	}
	var found map[string]bool
	var what Prose
	first := len(text)
	add := func(kind Prose, value string, offset int) {
		if found == nil {
			found = map[string]bool{}
		}
		if !found[value] && offset < first {
			what, first = kind, offset
		}
		found[value] = true
	}

	if s.node.kind == typeCoordinator && s.path[0] == "coordSecret" && class == passwordName && isLiteral(text) {
		add("the coordinator's secret", strings.TrimSpace(text), 0)
	}
	// A field such as "auth" often holds the ID of a configuration node.
	if whole := class.secretIn(text); whole != "" && s.byID[whole] == nil {
		add("a password or key", whole, 0)
	}
	// Most texts are an ID or one short word, in which no rule can match.
	if len(text) > 20 || strings.ContainsAny(text, ":=,/ \t") {
		s.scanText(text, add)
	}
	if len(found) == 0 {
		return
	}
	for value := range found {
		for _, spelling := range spellings(value) {
			s.redactor.add(spelling)
		}
	}
	hit := secret{node: s.node, field: s.field(), what: what, count: len(found)}
	if strings.Contains(text, "\n") {
		hit.line = strings.Count(text[:first], "\n") + 1
	}
	s.secrets = append(s.secrets, hit)
}

func (s *secretSearch) scanText(text string, add func(what Prose, secret string, offset int)) {
	rules, lower := textRules(), strings.ToLower(text)
	isCode := slices.Contains(codeFields, s.path[0])
	if s.checksPassword && isCode {
		rules = append(slices.Clip(rules), comparison())
	}
	var due []textRule
	for _, rule := range rules {
		if (!rule.proseOnly || !isCode) && rule.mayMatch(lower) {
			due = append(due, rule)
		}
	}
	// No text gets over half of what is left, so that an embedded library cannot
	// starve the short fields after it.
	cost := len(due) * max(len(text), minSearchBytes)
	if cost > (maxSearchBytes-s.searched)/2 {
		s.skip(text)
		return
	}
	s.searched += cost
	for _, rule := range due {
		rule.scan(text, func(secret string, offset int) { add(rule.what, secret, offset) })
	}
}

// skip hides a text that was not searched, as it may hold a secret.
func (s *secretSearch) skip(text string) {
	s.redactor.add(text)
	if s.unsearched.count++; s.unsearched.count == 1 {
		s.unsearched.node, s.unsearched.field = s.node, s.field()
	}
}

// field is the path of the value under way, as far as a report can show it.
func (s *secretSearch) field() string {
	const enough = maxTextBytes + prefixBytes
	var path strings.Builder
	for _, step := range s.path {
		if path.Len() > 0 && path.Len() < enough {
			path.WriteByte('.')
		}
		path.WriteString(step[:min(len(step), enough-path.Len())])
	}
	return path.String()
}

// reportSecrets comes first, as secrets are the most urgent findings. One in a
// node that does not run has leaked all the same.
func (inv *inventory) reportSecrets() {
	for _, s := range inv.secrets {
		var place, more Prose
		if s.line > 0 {
			place = Prose(" on line " + strconv.Itoa(s.line))
		}
		if s.count > 1 {
			more = Prose(", and " + strconv.Itoa(s.count-1) + " more")
		}
		inv.record(Finding{Kind: "secret_in_export", Severity: Critical, Field: s.field, Line: s.line}, s.node,
			"The field %s holds %s%s%s; change it, and keep this export out of version control", s.field, s.what, place, more)
	}
	if first := inv.unsearched; first.count > 0 {
		inv.record(Finding{Kind: "secret_search_incomplete", Severity: Attention, Field: first.field}, first.node,
			"There is too much text to search for secrets: %s left out, the first being %s", Prose(terminal.Plural(first.count, "field")), first.field)
	}
}
