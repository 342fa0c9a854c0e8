package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/bifold/bifold/internal/ana/project"
)

// toldFile remembers which notes each session has had. A line is the hash of a
// session and that of a topic.
const (
	toldFile = project.IndexDir + "/notes-v1"
	maxTold  = 2000
	toldLine = len("0123456789abcdef 0123456789abcdef\n")
)

func sessionKey(session string) string { return fmt.Sprintf("%016x ", xxhash.Sum64String(session)) }

// firstTime records that a session is told of a topic, and reports whether it
// had not been. Where that cannot be recorded, a repeat is better than silence.
func firstTime(ctx context.Context, root *project.Root, session, topic string) bool {
	line, first := fmt.Sprintf("%s%016x\n", sessionKey(session), xxhash.Sum64String(topic)), true
	_ = updateTold(ctx, root, func(lines []string) []string {
		if first = session == "" || !slices.Contains(lines, line); first {
			return append(lines, line)
		}
		return lines
	})
	return first
}

func forget(ctx context.Context, root *project.Root, session string) error {
	return updateTold(ctx, root, func(lines []string) []string {
		return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, sessionKey(session)) })
	})
}

func updateTold(ctx context.Context, root *project.Root, update func([]string) []string) error {
	unlock, err := briefLock(ctx, root, "notes")
	if err != nil {
		return err
	}
	defer unlock()
	data, _ := root.Read(toldFile, int64(maxTold*toldLine)) // One that cannot be read is started again.
	lines := update(slices.Collect(strings.Lines(string(data))))
	if text := strings.Join(lines[max(0, len(lines)-maxTold):], ""); text != string(data) {
		return root.Write(toldFile, []byte(text))
	}
	return nil
}
