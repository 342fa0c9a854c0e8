package sandbox

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bifold/bifold/internal/miakapp/artifact"
	"github.com/bifold/bifold/internal/miakapp/dotted"
)

const maxRequirements = 512

var requirementLists = []string{"state_read", "event_subscribe", "event_publish", "call", "presentation"}

// tuple is what a publisher declares about an artifact. It is stored as JSON.
type tuple struct {
	Release  string              `json:"release"`
	ABI      string              `json:"abi"`
	SHA256   string              `json:"sha256"`
	Size     int64               `json:"size"`
	Requires map[string][]string `json:"requires"`
}

func (t tuple) validate() error {
	switch {
	case !isLabel(t.Release):
		return because(errRequest, "release is not 1 to 64 bytes without control characters")
	case t.ABI != "miakapp.component/1" && t.ABI != "miakapp.app/1":
		return because(errRequest, "abi is unknown")
	case !is32Bytes(t.SHA256):
		return because(errRequest, "sha256 is not a digest")
	case t.Size < 1:
		return because(errRequest, "size is not positive")
	case t.Size > artifact.MaxSize:
		return because(errLimit, "size is above %d", artifact.MaxSize)
	}
	return validateRequires(t.Requires)
}

func validateRequires(requires map[string][]string) error {
	total := 0
	for _, list := range requirementLists {
		names := requires[list]
		if names == nil || len(requires) != len(requirementLists) {
			return because(errRequest, "requires does not have exactly the five lists")
		}
		for i, name := range names {
			isMedia := strings.HasPrefix(name, "media.") && !strings.HasSuffix(name, "*")
			if dotted.CheckRequirement(name) != nil || list == "presentation" && !isMedia || slices.Contains(names[:i], name) {
				return because(errRequest, "%q is invalid or repeated in %s", name, list)
			}
		}
		total += len(names)
	}
	if total > maxRequirements {
		return because(errRequest, "there are more than %d requirements", maxRequirements)
	}
	return nil
}

// equal compares the order of each list too.
func (t tuple) equal(other tuple) bool {
	return t.Release == other.Release && t.ABI == other.ABI && t.SHA256 == other.SHA256 && t.Size == other.Size &&
		maps.EqualFunc(t.Requires, other.Requires, slices.Equal)
}

// with returns the tuple's fields and more, as a reply has them.
func (t tuple) with(more object) object {
	fields := object{"release": t.Release, "abi": t.ABI, "sha256": t.SHA256, "size": t.Size, "requires": t.Requires}
	maps.Copy(fields, more)
	return fields
}

func (t tuple) Value() (driver.Value, error) {
	text, err := json.Marshal(t)
	return string(text), err
}

func (t *tuple) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("a stored tuple is a %T", column)
	}
	return json.Unmarshal([]byte(text), t)
}
