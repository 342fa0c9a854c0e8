// Package hook gives a coding agent context that it did not ask for, and keeps
// the index fresh as files and commits change. It also installs the hooks of
// Claude Code and git that call it.
package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/safefile"
)

// maxEventSize bounds an event, which holds the whole of a file that is being written.
const maxEventSize = 64 << 20

// The events of Claude Code that are handled.
const (
	sessionStart = "SessionStart"
	beforeTool   = "PreToolUse"
	afterTool    = "PostToolUse"
)

// event is the part of a Claude Code hook's input that is used.
type event struct {
	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	// Agent is set for a subagent, which has a context of its own.
	Agent string `json:"agent_id"`
	// Dir follows the agent into a worktree, as CLAUDE_PROJECT_DIR does not.
	Dir   string `json:"cwd"`
	Input struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
	} `json:"tool_input"`
}

// Handle reads one event of Claude Code, and writes a reply if there is
// something to say. The reply never holds a permission decision, so the edit
// goes through the user's rules as it would have.
func Handle(ctx context.Context, in io.Reader, out io.Writer) (err error) {
	// A Go program that panics exits 2, which is how a hook blocks an edit.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	var e event
	data, err := safefile.ReadAll(in, maxEventSize)
	if err == nil {
		err = json.Unmarshal(safefile.Text(data), &e)
	}
	if err != nil {
		return fmt.Errorf("the input is not a hook event of Claude Code: %w", err)
	}
	root, file, err := e.locate()
	if err != nil || root == nil {
		return err
	}
	switch {
	case e.Name == sessionStart:
		// After /clear or a compaction, the agent no longer has the earlier notes.
		if err := forget(ctx, root, e.Session); err != nil {
			return err
		}
		return Refresh(ctx, root)
	case e.Name == afterTool && file != "":
		return Refresh(ctx, root)
	case e.Name == beforeTool && file != "" && root.HasAna():
		note, err := noteOn(ctx, root, file)
		if err != nil || note == "" || !firstTime(ctx, root, e.Session, e.Agent+" "+file) {
			return err
		}
		return json.NewEncoder(out).Encode(map[string]any{
			"hookSpecificOutput": map[string]string{"hookEventName": beforeTool, "additionalContext": note},
		})
	}
	return nil
}

// locate returns the project that an event is about, or nil, and its file. A
// folder with no .ana/ counts only if it is the git work tree that the agent is
// in, so that nothing is written in whatever other place it happens to edit.
func (e *event) locate() (root *project.Root, file string, err error) {
	here, err := project.Find(e.Dir)
	if err != nil {
		return nil, "", err
	}
	root = here
	if path := e.Input.File + e.Input.Notebook; path != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(e.Dir, path)
		}
		// A new file's folder may not exist yet.
		for dir := path; dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
			if found, err := project.Find(dir); err == nil {
				root = found
				break
			}
		}
		if file, err = root.Resolve(root.Dir, path); err != nil {
			return nil, "", err
		}
	}
	home, _ := os.UserHomeDir() // With none, no folder is it.
	if !root.HasAna() && (root.Dir != here.Dir || !root.Exists(".git") || root.Dir == home) {
		return nil, "", nil
	}
	return root, file, nil
}
