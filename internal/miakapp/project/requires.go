package project

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bifold/bifold/internal/miakapp/dotted"
	"github.com/bifold/bifold/internal/miakapp/release"
)

// The control plane's limits on what a release requires.
const (
	maxListEntries  = 256
	maxRequirements = 512
	maxRequestBytes = 16 << 10
)

func (r *reader) requires(node *yaml.Node, abi string) release.Requires {
	var requires release.Requires
	var keys []string
	for _, list := range requires.Lists() {
		keys = append(keys, list.Key)
	}
	section := r.mapping(node, "requires", keys...)
	if section == nil {
		return requires.Sorted()
	}
	total := 0
	for _, list := range requires.Lists() {
		*list.Names = r.requirements(section.values[list.Key], list.Key, abi)
		total += len(*list.Names)
	}
	if total > maxRequirements {
		r.faultf(node, "requires has %d entries in all, and the limit is %d; a prefix such as climate.* counts as one", total, maxRequirements)
	}
	return requires.Sorted()
}

func (r *reader) requirements(node *yaml.Node, key, abi string) []string {
	items := r.sequence(node, key)
	if len(items) > maxListEntries {
		r.faultf(node, "%s has %d entries, and the limit is %d", key, len(items), maxListEntries)
		return nil
	}
	if len(items) > 0 && abi == release.ABIApp && key != "state_read" && key != "call" {
		r.faultf(node, "an app can require only state_read and call, so %s must be empty", key)
		return nil
	}
	var names []string
	for _, item := range items {
		names = append(names, r.text(item, key, func(name string) error {
			if slices.Contains(names, name) {
				return errors.New("it is listed twice")
			}
			return checkRequirement(name, key, abi)
		}))
	}
	return names
}

func checkRequirement(name, key, abi string) error {
	switch {
	case key == "presentation" && !strings.HasPrefix(name, "media."):
		return errors.New(`it must start with "media."`)
	case key == "presentation":
		return dotted.CheckName(name)
	case key == "call" && abi == release.ABIApp && strings.HasPrefix(name, "miakapp.") && name != "miakapp.join":
		return errors.New(`an app may call nothing under "miakapp." but miakapp.join`)
	}
	return dotted.CheckRequirement(name)
}
