package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bifold/bifold"
	anacli "github.com/bifold/bifold/internal/ana/cli"
	miakappcli "github.com/bifold/bifold/internal/miakapp/cli"
	"github.com/bifold/bifold/internal/schema"
	"github.com/bifold/bifold/mcptest"
)

func servers() []*bifold.Server {
	return []*bifold.Server{anacli.NewServer(), miakappcli.NewApp().Server()}
}

func TestReleasedCommands(t *testing.T) {
	var lines []string
	for _, server := range servers() {
		lines = append(lines, describeCommand(server.Root())...)
	}
	checkReleased(t, "commands", lines)
}

func describeCommand(cmd *cobra.Command) []string {
	lines := []string{cmd.CommandPath()}
	cmd.NonInheritedFlags().VisitAll(func(flag *pflag.Flag) {
		name := cmd.CommandPath() + " --" + flag.Name
		lines = append(lines, name+" "+flag.Value.Type())
		if flag.Shorthand != "" {
			lines = append(lines, name+" is also -"+flag.Shorthand)
		}
		for _, choice := range schema.Choices(flag) {
			lines = append(lines, name+"="+choice)
		}
	})
	for _, child := range cmd.Commands() {
		lines = append(lines, describeCommand(child)...)
	}
	return lines
}

func TestReleasedTools(t *testing.T) {
	var lines []string
	for _, server := range servers() {
		for _, tool := range mcptest.Connect(t, server).Tools() {
			var input jsonschema.Schema
			if encoded, err := json.Marshal(tool.InputSchema); err != nil || json.Unmarshal(encoded, &input) != nil {
				t.Fatalf("%s has no schema: %v", tool.Name, err)
			}
			// One line for all that is required, since requiring more breaks callers too.
			lines = append(lines, fmt.Sprintf("%s requires %v", tool.Name, slices.Sorted(slices.Values(input.Required))),
				fmt.Sprintf("%s read-only: %t", tool.Name, tool.Annotations.ReadOnlyHint))
			for name, argument := range input.Properties {
				if argument.Items != nil {
					name, argument = name+"[]", argument.Items
				}
				lines = append(lines, fmt.Sprintf("%s %s %s", tool.Name, name, argument.Type))
				for _, choice := range argument.Enum {
					lines = append(lines, fmt.Sprintf("%s %s=%v", tool.Name, name, choice))
				}
			}
		}
	}
	checkReleased(t, "tools", lines)
}
