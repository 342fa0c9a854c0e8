package flows

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Subflows can nest so that one node has exponentially many values, and a
// damaged export can make a group its own parent.
const (
	maxLookups = 500_000
	maxScopes  = 32
)

// variableIn returns NAME for "${NAME}" or "$(NAME)". Node-RED replaces a
// property only when the whole of it is such a reference.
func variableIn(text string) (string, bool) {
	for _, marks := range [...][2]string{{"${", "}"}, {"$(", ")"}} {
		if len(text) > 3 && strings.HasPrefix(text, marks[0]) && strings.HasSuffix(text, marks[1]) {
			return text[2 : len(text)-1], true
		}
	}
	return "", false
}

// isLiteral reports whether a property has a value of its own.
func isLiteral(text string) bool {
	_, isReference := variableIn(text)
	return text != "" && !isReference
}

// environment resolves variables as Node-RED does: in a node's groups, then in
// its tab, or in each instance of its subflow and on outward from there.
type environment struct {
	*Export
	scopes  map[*node]scope
	lookups int
}

type scope struct {
	variables map[string]variable
	outer     *node
}

type variable struct{ kind, value string }

func (env *environment) scopeOf(n *node) scope {
	s, known := env.scopes[n]
	if !known {
		s = scope{map[string]variable{}, cmp.Or(env.byID[n.text("g")], env.byID[n.flow])}
		for _, entry := range n.field("env").ForEach {
			if value := member(entry, "value"); value.Type != gjson.Null {
				s.variables[member(entry, "name").Str] = variable{member(entry, "type").Str, value.String()}
			}
		}
		env.scopes[n] = s
	}
	return s
}

// resolve yields each value that the export gives a variable, as n sees it.
func (env *environment) resolve(name string, n *node, depth int, yield func(string)) {
	holder := env.scopeOf(n).outer
	if holder == nil || depth > maxScopes {
		return
	}
	owners := []*node{holder}
	if holder.kind == typeSubflow {
		owners = env.instances[holder]
	}
	for _, owner := range owners {
		if env.lookups++; env.lookups > maxLookups {
			return
		}
		if !owner.live {
			continue
		}
		found, defined := env.scopeOf(owner).variables[name]
		if !defined {
			found, defined = env.scopeOf(holder).variables[name]
		}
		other, isReference := variableIn(found.value)
		switch {
		case !defined:
			env.resolve(name, owner, depth+1, yield)
		case found.kind == "env" || isReference:
			env.resolve(cmp.Or(other, found.value), owner, depth+1, yield)
		case found.kind == "str" && found.value != "":
			yield(found.value)
		}
	}
}
