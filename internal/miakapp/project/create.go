package project

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
)

// StarterApp is the Bun and TypeScript skeleton of an app.
const StarterApp = "app"

// standInMark opens templates/placeholder.js.tmpl.
const standInMark = "// A stand-in from `miakapp init`."

//go:embed templates
var templates embed.FS

// scriptSafe is a path that a package.json script can hold without quoting.
var scriptSafe = regexp.MustCompile(`^[\w./-]+\.js$`)

// Draft is what Create needs to know. Starter is empty or StarterApp.
type Draft struct {
	Dir                        string
	Home                       ident.Home
	Artifact, Release, Starter string
}

// newFile is a path in the project and the template that fills it.
type newFile struct{ name, template string }

// Create writes a project that passes Check, and returns it with the slash paths
// of its new files. If any exists already, it writes nothing. An artifact that
// exists is the user's build: it is kept, in place of the stand-in.
func Create(draft Draft) (*Project, []string, error) {
	if err := draft.check(); err != nil {
		return nil, nil, err
	}
	draft.Artifact = slashPath(draft.Artifact)
	dir, err := filepath.Abs(draft.Dir)
	if err != nil {
		return nil, nil, err
	}
	files := []newFile{{FileName, FileName}}
	if draft.Starter == StarterApp {
		files = append(files, newFile{"package.json", "package.json"}, newFile{"tsconfig.json", "tsconfig.json"},
			newFile{"app/main.ts", "main.ts"}, newFile{"app/miakapp.d.ts", "miakapp.d.ts"})
	}
	taken := slices.DeleteFunc(names(files), func(name string) bool { return !exists(filepath.Join(dir, name)) })
	if len(taken) > 0 {
		return nil, nil, failure.Project.Errorf("Edit the project that is there, or pass another folder to --project.",
			"init never overwrites, and %s already has %s", dir, strings.Join(taken, ", "))
	}
	if !exists(filepath.Join(dir, draft.Artifact)) {
		files = append(files, newFile{draft.Artifact, "placeholder.js"})
	}
	if err := draft.write(dir, files); err != nil {
		return nil, nil, failure.Project.Errorf("Pass a folder that you can write to --project.", "cannot create the project: %w", err)
	}
	project, err := load(dir)
	return project, names(files), err
}

func names(files []newFile) []string {
	var names []string
	for _, file := range files {
		names = append(names, file.name)
	}
	return names
}

func (d Draft) check() error {
	for _, field := range []struct {
		flag, value string
		check       func(string) error
	}{
		{"home", d.Home.ID, ident.CheckHomeID},
		{"control-plane", d.Home.Issuer, ident.CheckIssuer},
		{"release", d.Release, ident.CheckLabel},
		{"artifact", d.Artifact, checkPath},
		{"artifact", d.Artifact, d.checkArtifact},
	} {
		if err := field.check(field.value); err != nil {
			return failure.Usage.Errorf("See `miakapp init --help`.", "--%s %q: %w", field.flag, field.value, err)
		}
	}
	if d.Starter != "" && d.Starter != StarterApp {
		return failure.Usage.Errorf("Use --starter app, or leave it out.", "there is no starter %q", d.Starter)
	}
	return nil
}

func (d Draft) checkArtifact(name string) error {
	switch name = slashPath(name); {
	case strings.EqualFold(name, FileName):
		return errors.New("that is the project's own file")
	case d.Starter != "" && !scriptSafe.MatchString(name):
		return errors.New(`with a starter it must end in .js, and hold only letters, digits and "._-/"`)
	}
	return nil
}

// write creates every file, or removes those that it created.
func (d Draft) write(dir string, files []newFile) error {
	set, err := template.New("").Funcs(template.FuncMap{"yaml": yamlScalar}).ParseFS(templates, "templates/*")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for i, file := range files {
		var content bytes.Buffer
		err := set.ExecuteTemplate(&content, file.template+".tmpl", d)
		if err == nil {
			err = createIn(root, file.name, content.Bytes())
		}
		if err != nil {
			for _, created := range files[:i] {
				err = errors.Join(err, root.Remove(created.name))
			}
			return err
		}
	}
	return nil
}

func createIn(root *os.Root, name string, content []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(fmt.Errorf("writing %s: %w", name, err), root.Remove(name))
	}
	return nil
}

// yamlScalar spells text so that YAML reads it back as that text.
func yamlScalar(text string) (string, error) {
	node := yaml.Node{}
	if err := node.Encode(text); err != nil {
		return "", err
	}
	if node.Style != 0 || node.Tag != "!!str" {
		node = yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
	}
	encoded, err := yaml.Marshal(&node)
	return strings.TrimSuffix(string(encoded), "\n"), err
}
