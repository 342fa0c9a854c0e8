package git

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/safefile"
)

// maxSilence is how long git may keep a reader waiting. A FIFO where it expects a
// file, or an ignore pattern that it matches in exponential time, would hold it for good.
var maxSilence = time.Minute

// maxRulesSize bounds the configuration and ignore files that are checked. Git reads each whole.
const maxRulesSize = 64 << 20

// checkInputs refuses at once the usual files that git would wait on or choke on.
// It cannot know them all, so maxSilence stands behind it.
func (r *Repo) checkInputs() error {
	const anySize = 1<<63 - 1
	for _, input := range []struct {
		dir, name string
		limit     int64
	}{
		{r.GitDir, "HEAD", maxPointerSize}, {r.GitDir, "index", anySize},
		{r.CommonDir, "config", maxRulesSize}, {r.CommonDir, "info/exclude", maxRulesSize},
		{r.CommonDir, "packed-refs", 1 << 30}, {r.CommonDir, "shallow", maxRulesSize},
		{r.Top, ".gitignore", maxRulesSize}, {r.Dir, project.IndexDir + "/.gitignore", maxRulesSize},
	} {
		path := filepath.Join(input.dir, input.name)
		switch info, err := os.Stat(path); {
		case err != nil: // Git knows what to do without it.
		case info.Mode()&os.ModeNamedPipe != 0:
			return fmt.Errorf("git cannot read %s: %w", path, safefile.ErrNotRegular)
		case info.Size() > input.limit:
			return fmt.Errorf("git cannot read %s: %w", path, safefile.TooLarge(input.limit))
		}
	}
	return nil
}

// Read takes git's output, and kills a git that has gone silent.
func (p *process) Read(buffer []byte) (int, error) {
	watchdog := time.AfterFunc(maxSilence, func() { _ = p.cmd.Process.Kill() }) // It may have just ended.
	n, err := p.pipe.Read(buffer)
	if !watchdog.Stop() {
		cause := fmt.Errorf("it gave no output for %.0f s and was stopped; a FIFO in .git, or a .gitignore that is one, can cause this", maxSilence.Seconds())
		return 0, &Error{Subcommand: p.subcommand, ExitCode: -1, Err: cause}
	}
	return n, err
}
