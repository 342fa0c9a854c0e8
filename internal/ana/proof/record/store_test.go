package record

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/testkit"
)

// With this variable set to a folder, the test binary records proofs there until it is killed.
const writerVariable = "RECORD_TEST_WRITER"

func TestMain(m *testing.M) {
	if dir := os.Getenv(writerVariable); dir != "" {
		root := &project.Root{Dir: dir}
		for i := range 10_000 {
			if _, err := Record(context.Background(), root, tideRequest(root, fmt.Sprintf("p%d-%d", os.Getpid(), i))); err != nil {
				panic(err)
			}
			fmt.Fprintln(os.Stderr, "recorded")
		}
	}
	os.Exit(m.Run())
}

// inserted returns what after has more than before, if that is their only difference.
func inserted(t *testing.T, before, after string) string {
	t.Helper()
	at := 0
	for at < len(before) && before[at] == after[at] {
		at++
	}
	if !strings.HasSuffix(after, before[at:]) {
		t.Fatalf("the chain was changed at byte %d: %.80q became %.80q", at, before[at:], after[at:])
	}
	return after[at : at+len(after)-len(before)]
}

func TestWritingToAnatomiasChainChangesNothingElse(t *testing.T) {
	before := readFile(t, filepath.Join(testkit.Shared(t, "anatomia/data"), "proof_chain.json"))
	root := newProject(t, before)
	recordTides(t, root)
	recorded := chainText(t, root)
	if added := inserted(t, before, recorded); !strings.HasPrefix(added, ",\n    {\n      \"slug\": \"tides\",\n      \"feature\": \"Tides <& \\\"marées\\\">\",") {
		t.Errorf("added %.120q", added)
	}

	mustClose(t, root, "cli-polish-C10", "done")
	old, now := parseSound(t, recorded), parseSound(t, chainText(t, root))
	for i, entry := range now.Entries {
		if (entry.JSON.Raw != old.Entries[i].JSON.Raw) != (entry.Slug == "cli-polish") {
			t.Errorf("the close got %s wrong", entry.Slug)
		}
	}
	if len(now.Entries) != 213 || now.Meta().Findings.Closed != 928 {
		t.Errorf("got %+v", now.Meta())
	}
}

func TestAnEntryHasWhatAnatomiasReadersNeed(t *testing.T) {
	root := newProject(t, "")
	recordTides(t, root)
	entry := parseSound(t, chainText(t, root)).Entries[0].JSON
	for path := range strings.FieldsSeq(`slug feature result contract.total contract.satisfied contract.unsatisfied contract.deviated
		assertions.0.id assertions.0.says assertions.0.status acceptance_criteria.total timing.total_minutes hashes.contract completed_at
		modules_touched rejection_cycles previous_failures build_concerns
		findings.0.id findings.0.category findings.0.summary findings.0.file findings.0.anchor findings.0.status`) {
		if !entry.Get(path).Exists() {
			t.Errorf("it has no %s", path)
		}
	}
}

func TestWritesKeepTheFilesOwnLayout(t *testing.T) {
	const before = "\uFEFF{\r\n\t\"z\": 1.50,\r\n\t\"entries\": [\r\n\t\t{\"slug\":\"\\u0061\", \"findings\": [{\"id\":\"a-C1\", \"x\": 1e3}]}\r\n\t],\r\n\t\"events\": null\r\n}\r\n"
	root := newProject(t, before)
	recordTides(t, root)
	added := inserted(t, before, chainText(t, root))
	if strings.Count(added, "\n") != strings.Count(added, "\r\n\t\t") {
		t.Errorf("added %q", added)
	}
	mustClose(t, root, "a-C1", "done")
	after := chainText(t, root)
	finding, _, _ := strings.Cut(before, "}]}")
	if !strings.HasPrefix(after, finding+",") || len(parseSound(t, after).Events) != 1 {
		t.Errorf("got %q", after)
	}
}

func TestTwentyWritersGiveTwentyEntries(t *testing.T) {
	root := newProject(t, "")
	var writers errgroup.Group
	for i := range 20 {
		writers.Go(func() error {
			_, err := Record(t.Context(), root, tideRequest(root, fmt.Sprint("proof-", i)))
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		t.Fatal(err)
	}
	if chain := parseSound(t, chainText(t, root)); len(chain.Entries) != 20 || len(chain.Heads()) != 1 {
		t.Errorf("got %d entries and the heads %v", len(chain.Entries), chain.Heads())
	}
}

// The chain is large, so that much of a writer's time goes into the write. It
// is read all the while, as each read sees what a kill at that instant would leave.
func TestAKilledWriterLeavesAWholeChain(t *testing.T) {
	root := newProject(t, `{"padding": "`+strings.Repeat("x", 1<<20)+`", "entries": []}`)
	entries := 0
	for round := range 8 {
		writer := exec.Command(os.Args[0])
		writer.Env = append(os.Environ(), writerVariable+"="+root.Dir)
		progress, err := writer.StderrPipe()
		if err == nil {
			err = writer.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		// That it gets this far shows that the last kill left no lock.
		line, _ := bufio.NewReader(progress).ReadString('\n')
		whole := line == "recorded\n"
		for end := time.Now().Add(time.Duration(round) * 7 * time.Millisecond); whole && time.Now().Before(end); {
			data, _ := os.ReadFile(root.Path(project.ChainFile))
			whole = strings.HasSuffix(string(data), "}]}")
		}
		_ = writer.Process.Kill()
		_ = writer.Wait()
		now := len(parseSound(t, chainText(t, root)).Entries)
		if !whole || now <= entries {
			t.Fatalf("round %d: the writer said %q, and %d entries became %d", round, line, entries, now)
		}
		entries = now
	}
	testkit.WriteFiles(t, root.Dir, map[string]string{".ana/.tmp-proof_chain.json42": "{"})
	recordTides(t, root)
	if files, _ := os.ReadDir(root.Path(project.AnaDir)); len(files) != 2 {
		t.Errorf("the next writer left %v beside the chain and its lock", files)
	}
}

func TestACorruptChainIsLeftAsItIs(t *testing.T) {
	const corrupt = `{"entries": [{"slug": "a"`
	root := newProject(t, corrupt)
	err := change(t.Context(), root, "", func(u *update) error { return u.addEntry(&storedEntry{}) })
	if err == nil || chainText(t, root) != corrupt {
		t.Errorf("got %v and %q", err, chainText(t, root))
	}
}
