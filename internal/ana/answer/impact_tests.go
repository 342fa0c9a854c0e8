package answer

import (
	"sync"
	"sync/atomic"

	"github.com/bifold/bifold/internal/ana/index"
	"github.com/bifold/bifold/internal/ana/scanfile"
)

// addTests lists the first of the files that a known runner would take.
func (a *impactAnswer) addTests(files []string, lines map[string]int) {
	a.TestsTotal = len(files)
	for _, file := range files {
		if len(a.Tests) == a.query.Limit {
			return
		}
		if command := a.command(file); command != "" && a.exists(file) {
			a.Tests = append(a.Tests, TestToRun{File: file, Line: lines[file], Command: command})
		} else {
			a.TestsTotal--
		}
	}
}

// commandMemo holds the test commands worked out since the last scan. Each
// takes several reads of the disk, which would be most of a server's answer.
type commandMemo struct {
	ix       *index.Index
	scan     *scanfile.Scan
	commands sync.Map
}

var lastCommands atomic.Pointer[commandMemo]

func rememberCommands(ix *index.Index, scan *scanfile.Scan, plan func(string) string) func(string) string {
	memo := lastCommands.Load()
	if memo == nil || memo.ix != ix || memo.scan != scan {
		memo = &commandMemo{ix: ix, scan: scan}
		lastCommands.Store(memo)
	}
	return func(file string) string {
		known, _ := memo.commands.Load(file)
		command, ok := known.(string)
		if !ok {
			command = plan(file)
			// Only the index's files are kept, so that callers cannot make the memo grow.
			if _, indexed := ix.Lookup(file); indexed {
				memo.commands.Store(file, command)
			}
		}
		return command
	}
}
