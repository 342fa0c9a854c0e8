package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bifold/bifold/internal/ana/answer"
	"github.com/bifold/bifold/internal/ana/scanfile"
	"github.com/bifold/bifold/internal/terminal"
)

func printContext(p *terminal.Printer, c *answer.Context, aboutFiles bool) {
	if !aboutFiles {
		printContextOverview(p, c)
	}
	for _, f := range c.Files {
		printFileContext(p, f)
	}
	printWarnings(p, c.Warnings)
	p.Linef("%s", terminal.Faint(fmt.Sprintf("[%s] scanned %s", c.Provenance, c.ScannedAt)))
}

func printContextOverview(p *terminal.Printer, c *answer.Context) {
	s := c.Stack
	p.Linef("%s", terminal.Strong(c.Project))
	printContextRow(p, "stack", string(s.Language), string(s.Framework), string(s.UISystem),
		string(s.Database), string(s.Auth), string(s.Payments), string(s.AISDK))
	printContextRow(p, "testing", s.Testing...)
	printContextRow(p, "workspace", string(s.Workspace))
	printContextCommands(p, c.Commands.Commands())
	// The other patterns are part of the stack or the house style.
	for _, row := range [][2]string{{"validation", "validation"}, {"dataFetching", "data fetching"}, {"stateManagement", "state"}, {"formHandling", "forms"}} {
		if pattern, ok := c.Patterns[row[0]].(answer.ContextPattern); ok {
			primary, _ := pattern.Primary.(answer.ContextPattern)
			printContextRow(p, row[1], cmp.Or(pattern.Library, primary.Library))
		}
	}
	p.Blank()
	for _, language := range c.Languages {
		p.Linef("%s %s", terminal.Strong(language.Name), terminal.Faint(terminal.Plural(language.Files, "file")))
		printContextHabits(p, language.Conventions, scanfile.ScopeRepository)
		p.Blank()
	}
	if len(c.Packages) == 0 {
		return
	}
	p.Linef("%s %s", terminal.Strong("Packages"), terminal.Faint(fmt.Sprintf("the largest %d of %d", len(c.Packages), c.PackagesTotal)))
	width := 0
	for _, pkg := range c.Packages {
		width = max(width, len(pkg.Path))
	}
	for _, pkg := range c.Packages {
		p.Linef("  %s  %s", fmt.Sprintf("%-*s", width, pkg.Path), joinPresent(slices.Concat([]string{pkg.Language}, pkg.Frameworks, pkg.Testing)))
	}
	p.Blank()
}

func printFileContext(p *terminal.Printer, f answer.FileContext) {
	if f.Exists {
		p.Linef("%s", terminal.Strong(f.File))
	} else {
		p.Linef("%s %s", terminal.Strong(f.File), terminal.Warn("(no such file yet)"))
	}
	pkg := f.Package
	printContextRow(p, "package", fmt.Sprintf("%s (%s)", pkg.Name, pkg.Path))
	printContextRow(p, "stack", append([]string{cmp.Or(f.Language, pkg.Language)}, pkg.Frameworks...)...)
	printContextRow(p, "testing", pkg.Testing...)
	printContextCommands(p, pkg.Commands)
	if len(f.Conventions) > 0 {
		p.Blank()
		printContextHabits(p, f.Conventions, pkg.Path)
	}
	if len(f.Neighbours) > 0 {
		p.Blank()
	}
	label, width := "imitate", 0
	for _, n := range f.Neighbours {
		width = max(width, utf8.RuneCountInString(n.File))
	}
	for _, n := range f.Neighbours {
		p.Linef("  %-21s%-*s  %s", label, width, n.File, terminal.Faint(n.Why))
		label = ""
	}
	p.Blank()
}

func printContextCommands(p *terminal.Printer, commands scanfile.Commands) {
	for _, job := range commands.Jobs() {
		printContextRow(p, job.Name, *job.Command)
	}
}

// printContextHabits marks a habit that was measured beyond scope, unless all were.
func printContextHabits(p *terminal.Printer, habits []answer.ContextHabit, scope string) {
	anyOwn := slices.ContainsFunc(habits, func(h answer.ContextHabit) bool { return h.Scope == scope })
	for _, h := range habits {
		value, evidence := h.Value, fmt.Sprintf("confidence %.2f", h.Confidence)
		switch {
		case h.SetBy != "":
			evidence = "set by " + h.SetBy
		case h.Total > 0:
			evidence = fmt.Sprintf("%d of %d", h.Count, h.Total)
		}
		if anyOwn && h.Scope != scope && h.SetBy == "" {
			evidence += " in the repository"
		}
		if h.Mixed {
			value += " (mixed)"
		}
		p.Linef("  %-21s%-27s %s", strings.ReplaceAll(string(h.Topic), "_", " "), value, terminal.Faint(evidence))
	}
}

func printContextRow(p *terminal.Printer, label string, values ...string) {
	if text := joinPresent(values); text != "" {
		p.Linef("  %-21s%s", label, text)
	}
}

func joinPresent(values []string) string {
	return strings.Join(slices.Compact(slices.DeleteFunc(slices.Clone(values), func(v string) bool { return v == "" })), ", ")
}
