package scanfile

import (
	"strings"
	"testing"
)

func TestTooManyObjectsAreRefusedBeforeDecoding(t *testing.T) {
	text := `{"schemaVersion": "` + SchemaVersion + `", "packages": [` + strings.Repeat("{},", maxObjects) + "{}]}"
	if _, err := Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), "over the limit of 250000 objects") {
		t.Errorf("got %v", err)
	}
}
