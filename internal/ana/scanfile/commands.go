package scanfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Commands are POSIX shell commands, each to be run from the repository's root.
type Commands struct {
	Build     string `json:"build,omitempty"`
	Test      string `json:"test,omitempty"`
	Lint      string `json:"lint,omitempty"`
	Format    string `json:"format,omitempty"`
	Typecheck string `json:"typecheck,omitempty"`
	Dev       string `json:"dev,omitempty"`
}

// Commands returns the repository's commands in the form of a package's.
func (c RootCommands) Commands() Commands {
	return Commands{
		Build: string(c.Build), Test: string(c.Test), Lint: string(c.Lint), Format: c.Format, Typecheck: c.Typecheck, Dev: string(c.Dev),
	}
}

// Job is one of the commands.
type Job struct {
	Name    string
	Command *string
	// Scripts are the names that projects give the script or target that does
	// the job, the likeliest first.
	Scripts []string
}

// Jobs lists the commands, set or not.
func (c *Commands) Jobs() []Job {
	return []Job{
		{"build", &c.Build, []string{"build", "compile"}},
		{"test", &c.Test, []string{"test", "tests", "test:unit", "test-unit", "unit", "test:ci"}},
		{"lint", &c.Lint, []string{"lint", "lint:js", "eslint", "clippy"}},
		{"format", &c.Format, []string{"format:fix", "format:write", "format", "fmt", "prettier"}},
		{"typecheck", &c.Typecheck, []string{"typecheck", "type-check", "check-types", "check:types", "types:check", "test:types", "tsc", "mypy"}},
		{"dev", &c.Dev, []string{"dev", "serve", "start"}},
	}
}

// UseScripts sets each command for which there is a script of the usual name.
func (c *Commands) UseScripts(runner string, has func(name string) bool) {
	for _, job := range c.Jobs() {
		if i := slices.IndexFunc(job.Scripts, has); i >= 0 {
			*job.Command = runner + " " + job.Scripts[i]
		}
	}
}

// InFolder returns a command that runs another in dir.
func InFolder(dir, command string) string {
	if dir == "." {
		return command
	}
	return "cd " + QuotePath(dir) + " && " + command
}

// QuotePath makes a relative path one word of a shell command, and never an option.
func QuotePath(file string) string {
	if file = path.Clean(file); strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	return shellescape.Quote(file)
}

// CommandsFor returns a package's commands and, for jobs that it has none for,
// those of its workspace. The command that starts a package is never inherited.
func (s *Scan) CommandsFor(pkg *Package) Commands {
	c := pkg.Commands
	// A workspace lies above its members, which also ends a loop in a damaged file.
	if pkg.Workspace == "" || pkg.Path == "." || pkg.Workspace != "." && !strings.HasPrefix(pkg.Path, pkg.Workspace+"/") {
		return c
	}
	candidates := s.PackagesAt(pkg.Workspace)
	for i := range candidates {
		if candidates[i].Ecosystem == pkg.Ecosystem {
			w := s.CommandsFor(&candidates[i])
			c.Build, c.Test, c.Lint = cmp.Or(c.Build, w.Build), cmp.Or(c.Test, w.Test), cmp.Or(c.Lint, w.Lint)
			c.Format, c.Typecheck = cmp.Or(c.Format, w.Format), cmp.Or(c.Typecheck, w.Typecheck)
			break
		}
	}
	return c
}
