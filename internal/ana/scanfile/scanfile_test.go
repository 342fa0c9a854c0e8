package scanfile_test

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/ana/scanfile"
	"github.com/bifold/bifold/internal/testkit"
)

func load(t *testing.T, files map[string]string) (*scanfile.Scan, error) {
	t.Helper()
	root, err := project.At(testkit.Files(t, files))
	if err != nil {
		t.Fatal(err)
	}
	return scanfile.Load(root)
}

func TestLoadSaysWhatIsWrongAndWhatToRun(t *testing.T) {
	for name, c := range map[string]struct{ file, text, kind, message string }{
		"no project":    {"a.txt", "", project.KindNoProject, "no .ana/ folder"},
		"no scan":       {project.ChainFile, "{}", project.KindNotFound, "there is no .ana/scan.json"},
		"a folder":      {project.ScanFile + "/a", "", project.KindCorrupt, "not a regular file"},
		"empty":         {project.ScanFile, "", project.KindCorrupt, ".ana/scan.json:1:1:"},
		"a conflict":    {project.ScanFile, "{\n  \"schemaVersion\": \"1.0\",\n<<<<<<< HEAD\n", project.KindCorrupt, ".ana/scan.json:3:1:"},
		"a wrong type":  {project.ScanFile, "{\n  \"stack\": {\"testing\": 7}}", project.KindCorrupt, `.ana/scan.json:2:24: the value at "/stack/testing"`},
		"not a scan":    {project.ScanFile, "null", project.KindCorrupt, `schemaVersion is ""`},
		"a later kind":  {project.ScanFile, `{"schemaVersion": "2.0"}`, project.KindCorrupt, `schemaVersion is "2.0"`},
		"deeply nested": {project.ScanFile, `{"x":` + strings.Repeat("[", 1<<20), project.KindCorrupt, "depth"},
	} {
		_, err := load(t, map[string]string{c.file: c.text})
		failure := bifold.AsError(err)
		if failure == nil || failure.Kind != c.kind || !strings.Contains(failure.Message, c.message) || !strings.Contains(failure.Remedy, "ana scan --save") {
			t.Errorf("%s: got %+v", name, failure)
		}
		if missing := c.kind != project.KindCorrupt; errors.Is(err, scanfile.ErrMissing) != missing {
			t.Errorf("%s: ErrMissing should be %v", name, missing)
		}
	}
}

func TestPackageFor(t *testing.T) {
	scan, err := load(t, map[string]string{project.ScanFile: "\uFEFF{\"schemaVersion\": \"1.0\", \"packages\": [\r\n" + `
		{"path": "web", "name": "web", "ecosystem": "node", "workspace": "web"},
		{"path": ".", "name": "server", "ecosystem": "go"},
		{"path": "web-old", "name": "old", "ecosystem": "node"}]}`})
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		"main.go": "server", "web/a/b.ts": "web", "web/embed.go": "server", "web/README.md": "web", "web": "web",
		"web/tool.py": "web", "web-old/a.js": "old", "website/a.js": "server", ".": "server",
	} {
		if got := scan.PackageFor(file); got.Name != want {
			t.Errorf("%s is in %s, want %s", file, got.Name, want)
		}
	}
	if got := scan.CommandsFor(scan.PackageFor("web")); got != (scanfile.Commands{}) {
		t.Errorf("a package that is its own workspace has commands %+v", got)
	}
	if (*scanfile.Scan)(nil).PackageFor("a.go") != nil || (*scanfile.Scan)(nil).Brief("a.go") != "" {
		t.Error("no scan must give no package and no style")
	}
}

func TestEncodeKeepsWhatWeDoNotCompute(t *testing.T) {
	previous := "\uFEFF" + `{"later": 1.50, "readme": {"description": "<é>"}, "stack": {"language": "COBOL"}, "git": {"head": "old", "defaultBranch": "trunk"}}`
	data, err := scanfile.Encode(&scanfile.Scan{SchemaVersion: scanfile.SchemaVersion, Git: scanfile.Git{Head: "new"}}, []byte(previous))
	if err != nil {
		t.Fatal(err)
	}
	rest := string(data)
	for _, part := range []string{
		"{\n  \"schemaVersion\": \"1.0\",\n",
		// Anatomia's validating reader needs every member of these two.
		`"stack": {
    "language": null,
    "framework": null,
    "database": null,
    "auth": null,
    "testing": [],
    "payments": null,
    "workspace": null,
    "aiSdk": null,
    "uiSystem": null
  }`, `"commands": {
    "build": null,
    "test": null,
    "lint": null,
    "dev": null,
    "all": {},
    "packageManager": null
  }`,
		`"head": "new"`, `"defaultBranch": "trunk"`, `"description": "<é>"`, `"aiReadinessScore": null`, `"later": 1.50`, "\"packages\": []\n}",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%s is missing or out of order in\n%s", part, data)
		}
	}
	if rest != "" {
		t.Errorf("the file ends in %q", rest)
	}
}

func TestAnatomiasScanSurvivesOurTypes(t *testing.T) {
	original, err := os.ReadFile(testkit.Shared(t, "anatomia/data/scan.json"))
	if err != nil {
		t.Fatal(err)
	}
	scan, err := scanfile.Decode(original)
	if err != nil {
		t.Fatal(err)
	}
	if got := scan.CommandsFor(scan.PackageFor("website/app/page.tsx")).Build; got != "cd website && pnpm run build" {
		t.Errorf("the website is built by %q", got)
	}
	rewritten, err := scanfile.Encode(scan, original)
	var before, after map[string]any
	if err := errors.Join(err, json.Unmarshal(original, &before), json.Unmarshal(rewritten, &after)); err != nil {
		t.Fatal(err)
	}
	delete(before, "circularDeps") // null there, and a list here
	for key, want := range before {
		if !reflect.DeepEqual(after[key], want) {
			t.Errorf("%s = %v, want %v", key, after[key], want)
		}
	}
}

func FuzzEncodeOverAnyFile(f *testing.F) {
	for _, seed := range []string{"", "[]", `{"git": 7, "git": {"a": {}}}`, `{"gitIntelligence": {"busFactor": [1]}, "\ud800": "` + "\xff\"}", `{"a": 1,`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, previous []byte) {
		data, err := scanfile.Encode(&scanfile.Scan{SchemaVersion: scanfile.SchemaVersion}, previous)
		if err == nil {
			_, err = scanfile.Decode(data)
		}
		if err != nil {
			t.Fatalf("a scan must mend any file: %v", err)
		}
	})
}
