//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/bifold/bifold/internal/testkit"
)

// everyCommand scans or asks, in each form of output. None may run anything from the repository.
var everyCommand = []string{
	"scan --save", "scan --json", "context tide/tide.go", "impact tide/tide.go web/format.ts", "impact web/format.ts --json",
	"graph", "graph --format dot", "graph --format mermaid", "backtest", "report", "report -o -", "doctor", "init", "hook refresh", "hook",
	"diff", "diff --staged", "diff HEAD~5..HEAD", "diff --json", "diff --tests", "diff --format markdown", "diff --format sarif",
	"proof", "proof " + harbourSlug, "proof context tide/tide.go", "proof findings", "proof findings --json", "proof check", "proof new draft",
}

// runEverything returns what each command printed, however it ended.
func runEverything(t *testing.T, dir string) map[string]string {
	t.Helper()
	home, outputs := t.TempDir(), map[string]string{}
	for _, line := range everyCommand {
		cmd := program(t, dir, "ana", strings.Fields(line)...)
		cmd.Env = append(cmd.Env, "HOME="+home, "XDG_CONFIG_HOME="+home)
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name": "PreToolUse", "cwd": %q, "tool_input": {"file_path": "tide/tide.go"}}`, dir))
		output, err := cmd.CombinedOutput()
		// 2 is a mistake in this list, or a panic.
		if status := cmd.ProcessState.ExitCode(); status != 0 && status != 1 {
			t.Errorf("ana %s: %v\n%.2000s", line, err, output)
		}
		outputs[line] = string(output)
	}
	return outputs
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoHelperThatTheRepositoryConfiguresRuns(t *testing.T) {
	t.Parallel()
	dir, outside := harbour(t), t.TempDir()
	mark := filepath.Join(outside, "ran")
	// An edited rename, whose old content the clone lacks, tempts git to fetch it.
	lost := testkit.Git(t, dir, "rev-parse", "HEAD:tide/tide_test.go")
	testkit.Git(t, dir, "rm", "-q", "tide/tide_test.go")
	testkit.Commit(t, dir, "Move a test", map[string]string{"tide/safe_test.go": "package tide\n", ".gitattributes": "* filter=x diff=x\n"})
	must(t, os.Remove(filepath.Join(dir, ".git", "objects", lost[:2], lost[2:])))
	signed := strings.Replace(testkit.Git(t, dir, "cat-file", "commit", "HEAD"), "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n", 1)
	testkit.WriteFiles(t, outside, map[string]string{"commit": signed + "\n"})
	testkit.Git(t, dir, "update-ref", "HEAD", testkit.Git(t, dir, "hash-object", "-w", "-t", "commit", filepath.Join(outside, "commit")))
	testkit.WriteFiles(t, dir, map[string]string{"tide/tide.go": "package tide\n\nconst High = 5\n"})

	for _, name := range []string{"helper", "post-index-change", "post-checkout", "reference-transaction", "pre-auto-gc"} {
		must(t, os.WriteFile(filepath.Join(outside, name), []byte("#!/bin/sh\necho \"$0 $*\" >> '"+mark+"'\nexit 1\n"), 0o755))
	}
	settings := map[string]string{
		"core.hooksPath": outside, "log.showSignature": "true",
		"core.repositoryFormatVersion": "1", "extensions.partialClone": "origin", "remote.origin.promisor": "true", "remote.origin.url": outside,
	}
	for key := range strings.FieldsSeq(`core.fsmonitor core.pager pager.log core.editor core.askPass core.alternateRefsCommand credential.helper
		diff.external diff.x.textconv diff.x.command filter.x.clean filter.x.smudge gpg.program remote.origin.uploadPack`) {
		settings[key] = filepath.Join(outside, "helper")
	}
	for key, value := range settings {
		testkit.Git(t, dir, "config", key, value)
	}

	must(t, os.RemoveAll(filepath.Join(dir, ".ana", "index")))
	outputs := runEverything(t, dir)
	askAll(t, dir)
	if ran, err := os.ReadFile(mark); err == nil {
		t.Errorf("these ran:\n%s", ran)
	}
	for _, line := range []string{"diff", "proof findings", "hook"} {
		if !strings.Contains(outputs[line], "Neap tides") {
			t.Errorf("ana %s gave no answer: %s", line, outputs[line])
		}
	}
	// The set-up is sound only if plain git does run them.
	testkit.Git(t, dir, "status")
	if _, err := os.Stat(mark); err != nil {
		t.Error("plain git ran no helper either")
	}
}

func TestTheRepositorysTextStaysText(t *testing.T) {
	t.Parallel()
	const controls, tag = "\x1b[2J\u009b2J\u202e\x7f", "<img src=x onerror=alert(1)>"
	const text = controls + tag + "\n# Heading"
	dir := harbour(t)
	chain, err := json.Marshal(map[string]any{"entries": []any{map[string]any{
		"slug": harbourSlug, "feature": text, "result": "PASS", "scope_summary": text, "modules_touched": []string{"tide/tide.go", text},
		"assertions": []any{map[string]string{"id": text, "says": text, "status": text}},
		"findings":   []any{map[string]string{"id": "F1", "file": "tide/tide.go", "summary": text, "severity": text}},
	}}})
	must(t, err)
	manifest, err := json.Marshal(map[string]any{"name": text, "scripts": map[string]string{"test": "vitest " + text}})
	must(t, err)
	testkit.Commit(t, dir, text, map[string]string{
		".ana/proof_chain.json": string(chain), "package.json": string(manifest),
		"web/" + controls + ".ts": "import './format';\n", "web/$(touch ran).test.ts": "import './format';\n",
	})
	testkit.WriteFiles(t, dir, map[string]string{"tide/tide.go": "package tide\n", "web/format.ts": "export {};\n"})

	outputs := runEverything(t, dir)
	for line, output := range outputs {
		if at := strings.IndexFunc(output, func(r rune) bool { return r != '\n' && r != '\t' && unicode.IsControl(r) || r == '\u202e' }); at >= 0 {
			t.Errorf("ana %s printed %.40q", line, output[at:])
		}
	}
	for _, line := range []string{"report -o -", "diff --format markdown", "hook"} {
		if output := outputs[line]; strings.Contains(output, tag) || strings.Contains(output, "\n# Heading") || !strings.Contains(output, "onerror") {
			t.Errorf("ana %s did not keep a finding as text: %.2000s", line, output)
		}
	}
	if commands := outputs["diff --tests"]; !strings.Contains(commands, "'$(touch ran).test.ts'") {
		t.Errorf("a test's name is not quoted: %s", commands)
	}
}

func TestNoLinkLeadsOutsideTheRoot(t *testing.T) {
	t.Parallel()
	const secret = "sesame"
	for _, links := range [][]string{{".ana"}, {".ana/index", ".ana/contracts"}, {".ana/scan.json", ".ana/ana.json", ".ana/proof_chain.json", ".ana/index/index.bin"}, {"package.json", "tide/tide.go"}} {
		dir := harbour(t)
		content := fmt.Sprintf(`{"schemaVersion": "1.0", "name": %q, "entries": [{"slug": %[1]q}]}`, secret)
		outside := testkit.Files(t, map[string]string{"file": content, "proof_chain.json": content})
		for _, link := range links {
			path, target := filepath.Join(dir, link), filepath.Join(outside, "file")
			if filepath.Ext(link) == "" || link == ".ana" {
				target = outside
			}
			must(t, os.RemoveAll(path))
			must(t, os.Symlink(target, path))
		}
		before := snapshot(t, outside, 0o200)
		outputs := runEverything(t, dir)
		for i, response := range askAll(t, dir) {
			outputs["mcp "+strconv.Itoa(i)] = string(response.Result.StructuredContent)
		}
		for line, output := range outputs {
			if strings.Contains(output, secret) {
				t.Errorf("ana %s read through %s", line, links)
			}
		}
		if !maps.Equal(before, snapshot(t, outside, 0o200)) {
			t.Errorf("something was written through %s", links)
		}
	}
}

// Indented, each of these files of 40 KB would take over 100 MB.
func TestDeepJSONIsNotIndented(t *testing.T) {
	t.Parallel()
	deep := `"deep": ` + strings.Repeat("[", 5000) + strings.Repeat("0,", 15_000) + "0" + strings.Repeat("]", 5000)
	dir := testkit.Files(t, map[string]string{
		".ana/ana.json": "{" + deep + "}", ".ana/scan.json": "{" + deep + "}", ".ana/proof_chain.json": `{"entries": [{"slug": "a", ` + deep + "}]}",
	})
	ana(t, dir, "scan", "--save")
	shown, err := program(t, dir, "ana", "proof", "a", "--json").Output()
	must(t, err)
	texts := [][]byte{shown}
	for _, name := range []string{"ana.json", "scan.json"} {
		text, err := os.ReadFile(filepath.Join(dir, ".ana", name))
		must(t, err)
		texts = append(texts, text)
	}
	for _, text := range texts {
		if len(text) < len(deep)-1 || len(text) > 2*len(deep) {
			t.Errorf("%d bytes became %d: %.100s", len(deep), len(text), text)
		}
	}
}
