package hook

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/connect"
	"github.com/bifold/bifold/internal/ana/project"
)

// The programs whose hooks can be installed.
const (
	ClaudeCode = "claude-code"
	Git        = "git"
)

// Hosts lists those programs.
var Hosts = []string{ClaudeCode, Git}

// Change is what was done to one file.
type Change struct {
	Path   string         `json:"path"`
	Action connect.Action `json:"action"`
}

// Install adds ana's hooks beside any that the user has. Doing so twice changes nothing.
func Install(ctx context.Context, root *project.Root, host string) ([]Change, error) {
	program, err := program()
	if err != nil {
		return nil, err
	}
	return apply(ctx, root, host, program)
}

// Remove takes ana's hooks out, and nothing else.
func Remove(ctx context.Context, root *project.Root, host string) ([]Change, error) {
	return apply(ctx, root, host, "")
}

// Installed reports whether a host has any of ana's hooks in this project.
func Installed(ctx context.Context, root *project.Root, host string) (bool, error) {
	edits, err := plan(ctx, root, host, "")
	for _, e := range edits {
		if e.Action == connect.ActionRemoved {
			return true, err
		}
	}
	return false, err
}

// An edit is a change that has been worked out and not yet made.
type edit struct {
	Change
	write func() error
}

// plan works out the edits that leave the hooks calling program, or gone if it is "".
func plan(ctx context.Context, root *project.Root, host, program string) ([]edit, error) {
	switch host {
	case ClaudeCode:
		return planClaude(root, program)
	case Git:
		return planGit(ctx, root, program)
	}
	return nil, bifold.Usagef(fmt.Sprintf("Name %s or %s.", ClaudeCode, Git), "there are no hooks for %q", host)
}

// apply writes nothing unless every file can take its edit.
func apply(ctx context.Context, root *project.Root, host, program string) ([]Change, error) {
	edits, err := plan(ctx, root, host, program)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, e := range edits {
		if e.Action != connect.ActionUnchanged {
			if err := e.write(); err != nil {
				return nil, &bifold.Error{Kind: project.KindWrite, Err: err, Remedy: "Make sure that " + e.Path + " can be written, then try again."}
			}
		}
		changes = append(changes, e.Change)
	}
	return changes, nil
}

func action(changed, had bool, program string) connect.Action {
	switch {
	case !changed:
		return connect.ActionUnchanged
	case program == "":
		return connect.ActionRemoved
	case had:
		return connect.ActionUpdated
	}
	return connect.ActionAdded
}

// program names this executable for a shell: as ana if that finds it, which also works for a team.
func program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("ana"); err == nil {
		found, _ := os.Stat(onPath) // A file that cannot be examined is the same as no other.
		if running, err := os.Stat(self); err == nil && os.SameFile(found, running) {
			return "ana", nil
		}
	}
	return shellescape.Quote(filepath.ToSlash(self)), nil
}
