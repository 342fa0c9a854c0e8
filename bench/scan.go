package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// The targets of a scan.
const (
	cpuAdvantage    = 12 // CodeGraph's CPU time over a cold scan's, at least
	memoryAdvantage = 6  // and its peak memory
	rescanAdvantage = 3  // a cold scan's time over a rescan's, at least
)

type scanCosts struct{ cold, rescan, floor, peer cost }

func compareScan(s *session) error {
	repos := s.repositories()
	costs := make([]scanCosts, len(repos))
	for i, repo := range repos {
		var err error
		if costs[i], err = measureScans(s, repo); err != nil {
			return err
		}
	}
	printHeader("Cold scan", "Repository", "Wall", "CPU", "Memory", "Floor wall", "Floor CPU", "CPU over floor")
	for i, c := range costs {
		printRow(repos[i].name, millis(c.cold.wall), millis(c.cold.cpu), mebibytes(c.cold.memory),
			millis(c.floor.wall), millis(c.floor.cpu), times(ratio(c.cold.cpu, c.floor.cpu)))
	}
	if s.codegraphPath != "none" {
		printHeader("CodeGraph's cold scan", "Repository", "Wall", "CPU", "Memory", "CPU over ana's", "Memory over ana's")
		for i, c := range costs {
			cpu, memory := ratio(c.peer.cpu, c.cold.cpu), ratio(c.peer.memory, c.cold.memory)
			printRow(repos[i].name, millis(c.peer.wall), millis(c.peer.cpu), mebibytes(c.peer.memory), times(cpu), times(memory))
			s.require(cpu >= cpuAdvantage, "%s: CodeGraph takes %s our CPU time, not %d×", repos[i].name, times(cpu), cpuAdvantage)
			s.require(memory >= memoryAdvantage, "%s: CodeGraph takes %s our memory, not %d×", repos[i].name, times(memory), memoryAdvantage)
		}
	}
	printHeader("Rescan after one edit", "Repository", "Wall", "CPU", "Memory", "Cold wall over it", "Cold CPU over it")
	for i, c := range costs {
		wall, cpu := ratio(c.cold.wall, c.rescan.wall), ratio(c.cold.cpu, c.rescan.cpu)
		printRow(repos[i].name, millis(c.rescan.wall), millis(c.rescan.cpu), mebibytes(c.rescan.memory), times(wall), times(cpu))
		s.require(min(wall, cpu) >= rescanAdvantage, "%s: a cold scan takes %s a rescan, not %d×", repos[i].name, times(min(wall, cpu)), rescanAdvantage)
	}
	if i := slices.IndexFunc(repos, func(r repository) bool { return r.name == "gh" }); i >= 0 {
		return compareGrowth(s, repos[i])
	}
	return nil
}

func measureScans(s *session, repo repository) (c scanCosts, err error) {
	dir, err := s.checkout(repo)
	if err != nil {
		return c, err
	}
	self, err := os.Executable()
	if err != nil {
		return c, err
	}
	ana, err := s.ana()
	if err != nil {
		return c, err
	}
	edits := 0
	rescan := process(dir, ana, "scan", "--save").after(func() error {
		edits++
		return declareIn(filepath.Join(dir, repo.file), edits)
	})
	costs, err := inTurn(s.runs, process(dir, self, floorCommand), coldScan(dir, ana), rescan)
	if err != nil {
		return c, err
	}
	c.floor, c.cold, c.rescan = costs[0], costs[1], costs[2]
	codegraph, err := s.codegraph()
	if err != nil || codegraph == "" {
		return c, err
	}
	if dir, err = s.checkout(repo); err != nil {
		return c, err
	}
	c.peer, err = measure(nil, dir, codegraph, "init", "-y", ".")
	return c, err
}

// coldScan has no earlier scan to reuse. The system's file cache is warm, as it is for CodeGraph.
func coldScan(dir, ana string) trial {
	return process(dir, ana, "scan", "--save").after(func() error { return os.RemoveAll(filepath.Join(dir, ".ana")) })
}

var declarations = map[string]string{
	".go": "func Added%d() {}\n", ".py": "def added_%d(): pass\n", ".rs": "pub fn added_%d() {}\n", ".ts": "export function added%d() {}\n",
}

// declareIn adds a function to a file: an edit that could change the graph, as a comment could not.
func declareIn(file string, n int) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, fmt.Appendf(content, declarations[path.Ext(file)], n), 0o644)
}
