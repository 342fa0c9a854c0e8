package release

import (
	"fmt"
	"slices"
	"unicode/utf16"
)

// Requires holds the permissions that a release asks for.
type Requires struct {
	StateRead      []string `json:"state_read"`
	EventSubscribe []string `json:"event_subscribe"`
	EventPublish   []string `json:"event_publish"`
	Call           []string `json:"call"`
	Presentation   []string `json:"presentation"`
}

// List is one of the five lists of a Requires, under its key.
type List struct {
	Key   string
	Names *[]string
}

// Lists returns the five lists in the protocol's order.
func (r *Requires) Lists() []List {
	return []List{
		{"state_read", &r.StateRead},
		{"event_subscribe", &r.EventSubscribe},
		{"event_publish", &r.EventPublish},
		{"call", &r.Call},
		{"presentation", &r.Presentation},
	}
}

// Sorted returns a copy whose lists are never nil and are ordered by UTF-16 code
// unit. The control plane counts order as part of a release, so every client
// must send the order that JavaScript's sort gives.
func (r Requires) Sorted() Requires {
	for _, list := range r.Lists() {
		*list.Names = append([]string{}, *list.Names...)
		slices.SortFunc(*list.Names, func(a, b string) int {
			return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
		})
	}
	return r
}

// Describe returns each permission as its key and quoted name. The quotes keep
// a name with commas or invisible characters from passing for something else.
func (r Requires) Describe() []string {
	var permissions []string
	for _, list := range r.Lists() {
		for _, name := range *list.Names {
			permissions = append(permissions, fmt.Sprintf("%s %q", list.Key, name))
		}
	}
	return permissions
}

// Change is the permissions that one release gains and loses over another.
type Change struct {
	Added   Requires `json:"added"`
	Removed Requires `json:"removed"`
}

// Compare returns what changes when after replaces before.
func Compare(before, after Requires) Change {
	return Change{Added: after.without(before), Removed: before.without(after)}
}

func (r Requires) without(other Requires) Requires {
	rest, others := r.Sorted(), other.Lists()
	for i, list := range rest.Lists() {
		*list.Names = slices.DeleteFunc(*list.Names, func(name string) bool {
			return slices.Contains(*others[i].Names, name)
		})
	}
	return rest
}
