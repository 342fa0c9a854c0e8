package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	demoFile  = "approval.go"
	demoProof = "approval-is-bound"
)

// showAna scans this project and asks about one of its files.
func showAna(ctx context.Context, bin string) error {
	ana := filepath.Join(bin, "ana")
	fmt.Println("$ ana scan --save")
	scan := exec.CommandContext(ctx, ana, "scan", "--save")
	scan.Stdout, scan.Stderr = os.Stdout, os.Stderr
	if err := scan.Run(); err != nil {
		return err
	}
	session, err := connect(ctx, exec.CommandContext(ctx, ana, "mcp", "--root", "."))
	if err != nil {
		return err
	}
	defer session.Close()
	files := []string{demoFile}
	return play(ctx, session,
		step{"should_i_touch", map[string]any{"files": files, "limit": 3},
			[]string{"files.0.imported_by", "also_change.#.{file,probability,why}", "tests_to_run.#.{file,command}", "provenance"}},
		step{"get_scan_context", map[string]any{"files": files}, []string{"stack.language", "commands.test", "provenance"}},
		step{"query_findings", map[string]any{"files": files}, []string{"results.0.findings.#.{summary,provenance}"}},
		step{"get_proof", map[string]any{"slug": demoProof}, []string{"feature", "assertions.#.{says,status,run}", "provenance"}},
	)
}
