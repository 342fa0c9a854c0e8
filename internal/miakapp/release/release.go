// Package release describes a build as the control plane records it: its name,
// its bytes' digest and the permissions that it asks for.
package release

import (
	"fmt"
	"strings"
)

// The ABIs that a build can be written for.
const (
	ABIApp       = "miakapp.app/1"
	ABIComponent = "miakapp.component/1"
)

// Tuple is the five fields that a control plane binds to a digest for good.
type Tuple struct {
	Release  string   `json:"release"`
	ABI      string   `json:"abi"`
	SHA256   string   `json:"sha256"`
	Size     int      `json:"size"`
	Requires Requires `json:"requires"`
}

// Differences says, for a person, how want departs from t. It is empty when
// they are the same release; the order of permissions is no difference.
func (t Tuple) Differences(want Tuple) []string {
	var differences []string
	for _, field := range []struct {
		name       string
		have, want any
	}{
		{"name", t.Release, want.Release},
		{"ABI", t.ABI, want.ABI},
		{"digest", t.SHA256, want.SHA256},
		{"size", t.Size, want.Size},
	} {
		if field.have != field.want {
			differences = append(differences, fmt.Sprintf("its %s is %#v, not %#v", field.name, field.have, field.want))
		}
	}
	change := Compare(t.Requires, want.Requires)
	if added := change.Added.Describe(); added != nil {
		differences = append(differences, "it lacks the permissions "+strings.Join(added, ", "))
	}
	if removed := change.Removed.Describe(); removed != nil {
		differences = append(differences, "it also has the permissions "+strings.Join(removed, ", "))
	}
	return differences
}
