// Package decode reads a repository's YAML and TOML. Both libraries compare
// each key with every other, so a file of modest size can take minutes or, if
// its keys repeat, all the memory. Such a file is refused first.
package decode

import (
	"bytes"
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

// MaxKeys bounds a YAML mapping, and a TOML file.
const MaxKeys = 20_000

var errTooManyKeys = fmt.Errorf("it has more than the limit of %d keys", MaxKeys)

// TOML decodes data into v.
func TOML(data []byte, v any) error {
	// Every key has a "=", and every table a "[". Those in values count too, which
	// matters only to a file several times larger than any real one.
	if bytes.Count(data, []byte("="))+bytes.Count(data, []byte("[")) > MaxKeys {
		return errTooManyKeys
	}
	return toml.Unmarshal(data, v)
}

// YAML decodes the first document of data into v.
func YAML(data []byte, v any) error {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil || document.IsZero() {
		return err
	}
	if err := checkKeys(&document); err != nil {
		return err
	}
	return document.Decode(v)
}

func checkKeys(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		if len(node.Content) > 2*MaxKeys {
			return errTooManyKeys
		}
		seen := map[string]bool{}
		for i := 0; i < len(node.Content); i += 2 {
			key := node.Content[i]
			if seen[key.Value] {
				return fmt.Errorf("line %d repeats the key %.100q", key.Line, key.Value)
			}
			seen[key.Value] = true
		}
	}
	for _, child := range node.Content {
		if err := checkKeys(child); err != nil {
			return err
		}
	}
	return nil
}
