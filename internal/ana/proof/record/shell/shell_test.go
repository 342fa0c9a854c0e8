package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bifold/bifold/internal/testkit"
)

func run(t *testing.T, dir, command string, timeout time.Duration) Outcome {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is absent")
	}
	outcome, err := Run(t.Context(), dir, command, timeout)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// Each file of the archive is a runner's real output, named "ran: ..." or "idle: ...".
func TestRunnersOutputs(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/runners.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		var output transcript
		for _, b := range file.Data {
			_, _ = output.Write([]byte{b})
		}
		if got := output.tally; got.ran != strings.HasPrefix(file.Name, "ran:") || got.runner == "" {
			t.Errorf("%s: got %+v", file.Name, got)
		}
	}
}

func TestGoTestMustRunATest(t *testing.T) {
	t.Parallel()
	dir := testkit.Files(t, map[string]string{
		"go.mod":       "module tide\n",
		"tide_test.go": "package tide\nimport \"testing\"\nfunc TestHigh(t *testing.T) {}\nfunc TestLow(t *testing.T) { t.Skip() }\n",
	})
	if fault := run(t, dir, "go test -vet=off -run High", time.Minute).Fault(); fault != "" {
		t.Errorf("a test that ran: %s", fault)
	}
	if fault := run(t, dir, "go test -vet=off -run Low", time.Minute).Fault(); fault != "go test showed no test being run" {
		t.Errorf("a test that was skipped: %q", fault)
	}
}

func TestOtherCommandsAreJudgedByTheirStatus(t *testing.T) {
	for command, want := range map[string]string{
		"true":                           "",
		"echo no tests to run":           "",
		"echo 'go test' | grep -q test":  "",
		"echo 3 files checked in 0.25s":  "",
		"read line":                      "it exited with status 1",
		"no-such-program":                "the shell did not find the command",
		"go test >/dev/null 2>&1; true":  "go test showed no test being run",
		"echo 'No test files found, ok'": "vitest showed no test being run",
	} {
		if got := run(t, t.TempDir(), command, time.Minute).Fault(); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestAPipeDoesNotHideAFailedTest(t *testing.T) {
	for output, runner := range map[string]string{
		"--- FAIL: TestHigh (0.00s)\nFAIL\nFAIL\ttide\t0.1s":              goTest,
		"ok  \ttide\t0.1s\nFAIL":                                          goTest,
		"==== 1 failed, 2 passed in 0.03s ====":                           "pytest",
		"2 passed, 1 error in 0.03s":                                      "pytest",
		".F.   [100%]":                                                    "pytest",
		"Tests:       1 failed, 2 passed, 3 total":                        "jest",
		" Test Files  1 failed | 1 passed (2)\n      Tests  2 passed (2)": "vitest",
		"test result: FAILED. 2 passed; 1 failed; 0 ignored":              "cargo test",
		"test result: ok. 2 passed; 0 failed; 0 ignored":                  "",
		"2 passed, 1 xfailed in 0.03s":                                    "",
	} {
		dir := testkit.Files(t, map[string]string{"output": output})
		for _, command := range []string{"cat output | tee log", "cat output || true", "cat output; echo"} {
			if got := run(t, dir, command, time.Minute); got.FailedRunner != runner || (got.Fault() == "") != (runner == "") {
				t.Errorf("%s, of %q: got %+v", command, output, got)
			}
		}
		// Here the status is the runner's own, and what failed was a test's fixture.
		if fault := run(t, dir, "(cd . && cat output 2>&1)", time.Minute).Fault(); fault != "" {
			t.Errorf("%q: %s", output, fault)
		}
	}
}

func TestATimeoutEndsTheWholeTree(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil || runtime.GOOS != "linux" {
		t.Skip("it needs setsid and /proc")
	}
	t.Parallel()
	dir := t.TempDir()
	const command = `sleep 600 & echo $! >> pids; setsid sh -c 'sleep 600 & echo $! >> pids; wait' & trap '' TERM; wait`
	if outcome := run(t, dir, command, time.Second); !outcome.TimedOut || outcome.Refuted() {
		t.Errorf("got %+v", outcome)
	}
	pids, err := os.ReadFile(filepath.Join(dir, "pids"))
	if err != nil {
		t.Fatal(err)
	}
	for pid := range strings.FieldsSeq(string(pids)) {
		for tries := 0; ; tries++ {
			if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
				break
			}
			if time.Sleep(10 * time.Millisecond); tries == 1000 {
				t.Fatalf("process %s is still running", pid)
			}
		}
	}
}

func TestRunnerOf(t *testing.T) {
	for command, want := range map[string]string{
		"go test ./...":                              goTest,
		"(cd 'a b' && CGO_ENABLED=0 go test .)":      goTest,
		"go -C sub test .":                           goTest,
		"timeout 5m uv run python -m pytest -q":      "pytest",
		"make build\n./node_modules/.bin/vitest run": "vitest",
		"pnpm exec jest a.test.js":                   "jest",
		"cargo +nightly test -p tide":                "cargo test",
		"go build ./test":                            "",
		"go":                                         "",
		"grep -q pytest pyproject.toml":              "",
		`echo "a; go test" # && jest`:                "",
	} {
		if got := runnerOf(command); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	got := Words(`a "b c"\ d 'e\' >out|f\` + "\ng")
	if want := [][]string{{"a", "b c d", `e\`, "out"}, {"fg"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzCommandAndOutput(f *testing.F) {
	f.Add("(cd 'a b' && X=1 go -C d test) | tee \"x\\", "ok  \ttide\t0.1s\n{\"Time\":1}\n\x1b[1m")
	f.Fuzz(func(t *testing.T, command, output string) {
		runnerOf(command)
		var read transcript
		if _, _ = read.Write([]byte(output)); len(read.lastLines()) > tailBytes {
			t.Errorf("kept %d bytes", len(read.lastLines()))
		}
	})
}
