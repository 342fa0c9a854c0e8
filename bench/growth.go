package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// growth is how many copies make the large repository, and the most that a scan's costs may grow.
const growth = 10

func compareGrowth(s *session, repo repository) error {
	ana, err := s.ana()
	if err != nil {
		return err
	}
	var dirs [2]string
	for i := range dirs {
		if dirs[i], err = s.checkout(repo); err != nil {
			return err
		}
	}
	if err := multiply(dirs[1], repo.head); err != nil {
		return err
	}
	costs, err := inTurn(s.runs, coldScan(dirs[0], ana), coldScan(dirs[1], ana))
	if err != nil {
		return err
	}
	small, large := costs[0], costs[1]
	wall, cpu, memory := ratio(large.wall, small.wall), ratio(large.cpu, small.cpu), ratio(large.memory, small.memory)
	printHeader(fmt.Sprintf("Cold scan of %d times %s", growth, repo.name), "Wall", "CPU", "Memory", "Wall growth", "CPU growth", "Memory growth")
	printRow(millis(large.wall), millis(large.cpu), mebibytes(large.memory), times(wall), times(cpu), times(memory))
	s.require(max(wall, cpu, memory) <= growth, "%d times %s costs %s as much", growth, repo.name, times(max(wall, cpu, memory)))
	return nil
}

// multiply turns a checkout of a Go module into copies of it side by side, each
// a module of its own. Every commit is replayed in each copy in turn, so the
// history grows as the files do.
func multiply(dir, head string) error {
	const branch = "multiplied"
	steps, err := output(dir, "git", "log", "--first-parent", "--reverse", "--format=%T %ct %s", head)
	if err != nil {
		return err
	}
	importer := command(dir, "git", "fast-import", "--quiet")
	stdin, err := importer.StdinPipe()
	if err != nil {
		return err
	}
	if err := importer.Start(); err != nil {
		return err
	}
	script := bufio.NewWriter(stdin)
	for step := range strings.Lines(steps) {
		fields := strings.SplitN(step, " ", 3)
		for n := range growth {
			fmt.Fprintf(script, "commit refs/heads/%s\ncommitter Bench <bench@example.invalid> %s +0000\ndata %d\n%s\nM 040000 %s copy%d\n\n",
				branch, fields[1], len(fields[2]), fields[2], fields[0], n)
		}
	}
	if err := errors.Join(script.Flush(), stdin.Close(), importer.Wait()); err != nil {
		return fmt.Errorf("git fast-import: %w", err)
	}
	if _, err := output(dir, "git", "checkout", "--quiet", branch); err != nil {
		return err
	}
	files, err := output(dir, "git", "ls-files", "-z")
	if err != nil {
		return err
	}
	return renameModules(dir, strings.Split(files, "\x00"))
}

// renameModules gives each copy its own module path, so that its imports stay within it.
func renameModules(dir string, files []string) error {
	manifest, err := os.ReadFile(filepath.Join(dir, "copy0", "go.mod"))
	if err != nil {
		return err
	}
	module := modfile.ModulePath(manifest)
	for _, name := range files {
		if !strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "/go.mod") {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		folder, _, _ := strings.Cut(name, "/")
		if err := os.WriteFile(filepath.Join(dir, name), bytes.ReplaceAll(content, []byte(module), []byte("example.invalid/"+folder)), 0o644); err != nil {
			return err
		}
	}
	return nil
}
