package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bifold/bifold/internal/testkit"
)

func TestThePageIsCurrent(t *testing.T) {
	stored, err := os.ReadFile(filepath.Join(testkit.ModuleDir(), page))
	if err != nil || strings.ReplaceAll(string(stored), "\r\n", "\n") != reference() {
		t.Errorf("%s is out of date (%v): run `make docs`", page, err)
	}
}

func TestEveryCommandHasAnExampleAndJSON(t *testing.T) {
	for _, server := range servers() {
		for _, cmd := range commands(server.Root()) {
			if !strings.Contains(cmd.Example, cmd.Root().Name()+" ") || cmd.Flag("json") == nil {
				t.Errorf("`%s` lacks an example or --json", cmd.CommandPath())
			}
		}
	}
}
