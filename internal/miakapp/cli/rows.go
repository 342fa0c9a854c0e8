package cli

import (
	"fmt"

	"github.com/bifold/bifold/internal/miakapp/release"
	"github.com/bifold/bifold/internal/terminal"
)

// row is one labelled line of an answer for a person.
type row struct{ label, value string }

func printRows(out *terminal.Printer, rows ...row) {
	for _, r := range rows {
		out.Linef("  %-11s %s", terminal.Faint(r.label), r.value)
	}
}

func printWarnings(out *terminal.Printer, warnings []string) {
	for _, warning := range warnings {
		out.Linef("%s %s", terminal.Warn("Warning:"), warning)
	}
}

func tupleRows(t release.Tuple) []row {
	return []row{
		{"Release", fmt.Sprintf("%q (%s, %s)", t.Release, t.ABI, terminal.Plural(t.Size, "byte"))},
		{"SHA-256", t.SHA256},
	}
}

// listRows labels the first of values.
func listRows(label string, values []string) []row {
	if len(values) == 0 {
		return []row{{label, "none"}}
	}
	var rows []row
	for _, value := range values {
		rows, label = append(rows, row{label, value}), ""
	}
	return rows
}

// linkRows says where to see what a home runs.
func linkRows(home homeFields, artifactURL string) []row {
	rows := []row{{"Artifact", artifactURL}}
	if home.HomeURL != nil {
		rows = append(rows, row{"Open", *home.HomeURL})
	}
	return rows
}
