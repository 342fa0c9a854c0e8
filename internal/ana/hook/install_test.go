package hook

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/bifold/bifold/connect"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/testkit"
)

// expectEdit points a host's hooks at program, and returns the text of one of its files.
func expectEdit(t *testing.T, root *project.Root, host, program string, want connect.Action, file string) string {
	t.Helper()
	changes, err := apply(t.Context(), root, host, program)
	if err != nil || changes[0].Action != want {
		t.Fatalf("with %q: got %v (%v), want %s", program, changes, err, want)
	}
	data, _ := os.ReadFile(root.Path(file))
	return string(data)
}

func TestClaudeSettingsKeepWhatTheUserHas(t *testing.T) {
	const theirs = `{
  "model": "x",
  "hooks": {
    "PreToolUse": [
      {
        "matcher": "Bash",
        "hooks": [
          {
            "type": "command",
            "command": "lint && banana hook > log"
          }
        ]
      }
    ]
  }
}
`
	for _, before := range []string{theirs, "\ufeff" + strings.ReplaceAll(theirs, "\n", "\r\n"), "{\n\t// Mine.\n\t\"model\": \"x\"\n}\n"} {
		root := rootAt(t, testkit.Files(t, map[string]string{claudeSettings: before}))
		expectEdit(t, root, ClaudeCode, "", connect.ActionUnchanged, claudeSettings)
		expectEdit(t, root, ClaudeCode, "'/my tools/ana'", connect.ActionAdded, claudeSettings)
		if text := expectEdit(t, root, ClaudeCode, "ana", connect.ActionUpdated, claudeSettings); strings.Count(text, `"ana hook"`) != 3 || strings.Contains(text, "tools") {
			t.Errorf("installed:\n%s", text)
		}
		expectEdit(t, root, ClaudeCode, "ana", connect.ActionUnchanged, claudeSettings)
		if after := expectEdit(t, root, ClaudeCode, "", connect.ActionRemoved, claudeSettings); after != before {
			t.Errorf("after removal:\n%q\nwant\n%q", after, before)
		}
	}
}

func TestBrokenClaudeSettingsAreRefused(t *testing.T) {
	for _, text := range []string{`{"hooks": `, `{"hooks": []}`, `{"hooks": {"PostToolUse": "x"}}`, "\xff\xfe{\x00}\x00"} {
		root := rootAt(t, testkit.Files(t, map[string]string{claudeSettings: text}))
		_, err := apply(t.Context(), root, ClaudeCode, "ana")
		if after, _ := os.ReadFile(root.Path(claudeSettings)); err == nil || string(after) != text {
			t.Errorf("%q became %q (%v)", text, after, err)
		}
	}
}

func TestThePluginHasTheHooksThatAreInstalled(t *testing.T) {
	plugin, err := os.ReadFile(filepath.Join(testkit.ModuleDir(), "packaging", "claude-plugin", "hooks", "hooks.json"))
	if err != nil {
		t.Fatal(err)
	}
	var packaged, installed struct{ Hooks map[string]any }
	settings := expectEdit(t, rootAt(t, t.TempDir()), ClaudeCode, "ana", connect.ActionAdded, claudeSettings)
	if json.Unmarshal(plugin, &packaged) != nil || json.Unmarshal([]byte(settings), &installed) != nil || !reflect.DeepEqual(packaged, installed) {
		t.Errorf("the plugin has %v, and install writes %v", packaged, installed)
	}
}

func hookedRepository(t *testing.T, script string, mode os.FileMode) *project.Root {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("there is no executable bit")
	}
	root := rootAt(t, t.TempDir())
	testkit.Git(t, root.Dir, "init")
	testkit.WriteFiles(t, root.Dir, map[string]string{".git/hooks/post-commit": script})
	if err := os.Chmod(root.Path(".git/hooks/post-commit"), mode); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestGitRunsOurLineAndTheUsersHook(t *testing.T) {
	const theirs, file = "#!/usr/bin/env sh\nset -e\nwait\nexec touch theirs", ".git/hooks/post-commit"
	root := hookedRepository(t, theirs, 0o700)
	expectEdit(t, root, Git, "absent-program", connect.ActionAdded, file)
	expectEdit(t, root, Git, "touch", connect.ActionUpdated, file)
	expectEdit(t, root, Git, "touch", connect.ActionUnchanged, file)
	testkit.Git(t, root.Dir, "commit", "--allow-empty", "-m", "Start")
	if !root.Exists("theirs") || !root.Exists("refresh") {
		t.Error("one of the two did not run")
	}
	if after := expectEdit(t, root, Git, "", connect.ActionRemoved, file); after != theirs || root.Exists(".git/hooks/post-merge") {
		t.Errorf("after removal: %q", after)
	}
}

func TestGitHooksThatCannotTakeALineAreRefused(t *testing.T) {
	shared := hookedRepository(t, newScript, 0o755)
	testkit.Git(t, shared.Dir, "config", "core.hooksPath", ".husky/_")
	for _, root := range []*project.Root{shared, hookedRepository(t, "#!/usr/bin/env python3\n", 0o755), hookedRepository(t, newScript, 0o644)} {
		if _, err := apply(t.Context(), root, Git, "ana"); err == nil || root.Exists(".git/hooks/post-merge") || root.Exists(".husky") {
			t.Errorf("a hook was written (%v)", err)
		}
		if installed, err := Installed(t.Context(), root, Git); installed || err != nil {
			t.Errorf("installed: %v, %v", installed, err)
		}
	}
}
