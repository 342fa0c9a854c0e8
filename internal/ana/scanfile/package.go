package scanfile

import (
	"cmp"
	"sort"
	"strings"
)

// Package is a folder with a manifest. A folder with manifests of two
// ecosystems is two packages.
type Package struct {
	Path      string    `json:"path"` // from the root; "." for the root itself
	Name      string    `json:"name"`
	Ecosystem Ecosystem `json:"ecosystem,omitempty"`
	Manifest  string    `json:"manifest,omitempty"` // its file name; empty for a root that has none
	Language  string    `json:"language,omitempty"`
	// PackageManager is the program that runs the package's tools, inherited
	// from its workspace: npm, pnpm, yarn, bun, deno, go, cargo, pip, uv,
	// poetry, pdm, hatch, pipenv, maven, gradle, dotnet, bundler, composer,
	// cmake, meson or make.
	PackageManager string `json:"packageManager,omitempty"`
	// Workspace is the path of the workspace that lists this package, if one does.
	Workspace  string   `json:"workspace,omitempty"`
	Frameworks []string `json:"frameworks,omitempty"`
	// Testing names the test runners, the main one first, and then test libraries.
	Testing  []string `json:"testing,omitempty"`
	Commands Commands `json:"commands,omitzero"`
	// Scripts is the text of the package.json, deno.json or composer.json scripts.
	Scripts     map[string]string `json:"scripts,omitempty"`
	SourceFiles int               `json:"sourceFiles,omitzero"`
	TestFiles   int               `json:"testFiles,omitzero"`
	// Conventions holds, by language, what the package has evidence for. For the
	// rest, the repository's style applies: see Scan.ConventionsFor.
	Conventions map[string][]Convention `json:"conventions,omitempty"`
}

// Commands are POSIX shell commands, each to be run from the repository's root.
type Commands struct {
	Build     string `json:"build,omitempty"`
	Test      string `json:"test,omitempty"`
	Lint      string `json:"lint,omitempty"`
	Format    string `json:"format,omitempty"`
	Typecheck string `json:"typecheck,omitempty"`
	Dev       string `json:"dev,omitempty"`
}

// PackageFor returns the package that a path from the root belongs to: the
// nearest one of its language's ecosystem, else the nearest of any. It is nil
// for a nil Scan and for a scan with no packages.
func (s *Scan) PackageFor(file string) *Package {
	ecosystem := LanguageOf(file).Ecosystem
	var nearest *Package
	for dir := file; s != nil; dir = parent(dir) {
		here := s.PackagesAt(dir)
		for i := range here {
			if ecosystem == "" || here[i].Ecosystem == ecosystem {
				return &here[i]
			}
		}
		if nearest == nil && len(here) > 0 {
			nearest = &here[0]
		}
		if dir == "." {
			break
		}
	}
	return nearest
}

// PackagesAt returns the packages whose folder is dir, the largest first.
func (s *Scan) PackagesAt(dir string) []Package {
	from := sort.Search(len(s.Packages), func(i int) bool { return s.Packages[i].Path >= dir })
	to := from
	for to < len(s.Packages) && s.Packages[to].Path == dir {
		to++
	}
	return s.Packages[from:to]
}

// parent is path.Dir for a clean relative path, without the cost of cleaning it.
func parent(file string) string {
	if i := strings.LastIndexByte(file, '/'); i > 0 {
		return file[:i]
	}
	return "."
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
