package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/connect"
	"github.com/bifold/bifold/internal/ana/project"
	"github.com/bifold/bifold/internal/jsonedit"
)

const (
	claudeSettings  = ".claude/settings.json"
	maxSettingsSize = 4 << 20
	editTools       = "Edit|MultiEdit|Write|NotebookEdit"
	// handlerSuffix ends the command of each handler, whatever the program's path.
	handlerSuffix = " hook"
)

// group is Claude Code's matcher group.
type group struct {
	Matcher  string    `json:"matcher,omitempty"`
	Handlers []handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Async   bool   `json:"async,omitempty"`
	Timeout int    `json:"timeout,omitempty"` // seconds
}

var claudeEvents = []string{sessionStart, beforeTool, afterTool}

// claudeGroup returns ana's hook for an event. The agent waits only for the note; scans run beside it.
func claudeGroup(event, program string) group {
	g := group{editTools, []handler{{Type: "command", Command: program + handlerSuffix, Async: true}}}
	switch event {
	case sessionStart:
		g.Matcher = ""
	case beforeTool:
		g.Handlers[0].Async, g.Handlers[0].Timeout = false, 5
	}
	return g
}

func planClaude(root *project.Root, program string) ([]edit, error) {
	data, err := root.Read(claudeSettings, maxSettingsSize)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	mark, had := data[:len(data)-len(text)], false
	for _, event := range claudeEvents {
		if err == nil {
			var found bool
			text, found, err = editEvent(text, event, program)
			had = had || found
		}
	}
	var events map[string]any
	if found, _ := jsonedit.Get(text, []string{"hooks"}, &events); err == nil && had && found && len(events) == 0 {
		text, err = jsonedit.Delete(text, []string{"hooks"})
	}
	if err != nil {
		return nil, &bifold.Error{
			Kind: connect.KindConfig, Err: err, Message: fmt.Sprintf("cannot use %s: %v", claudeSettings, err),
			Remedy: "The file is as it was. Make it valid JSON in UTF-8, then try again.",
		}
	}
	updated := slices.Concat(mark, text)
	return []edit{{Change{root.Path(claudeSettings), action(!bytes.Equal(updated, data), had, program)}, func() error {
		return root.Write(claudeSettings, updated)
	}}}, nil
}

// editEvent adds, repoints or removes ana's handler among the groups of one
// event, and reports whether there was one. A matcher or timeout that the user gave it stays.
func editEvent(text []byte, event, program string) (edited []byte, found bool, err error) {
	path := []string{"hooks", event}
	var groups []json.RawMessage
	if _, err := jsonedit.Get(text, path, &groups); err != nil {
		return nil, false, err
	}
	changed := false
	for i, g := range slices.Backward(groups) {
		handlers := gjson.GetBytes(g, "hooks").Array()
		at := slices.IndexFunc(handlers, func(h gjson.Result) bool { return isOurs(h.Get("command").Str, program) })
		if at < 0 {
			continue
		}
		found = true
		switch {
		case handlers[at].Get("command").Str == program+handlerSuffix:
			continue
		case program != "":
			groups[i], err = sjson.SetBytes(g, fmt.Sprintf("hooks.%d.command", at), program+handlerSuffix)
		case len(handlers) > 1:
			groups[i], err = sjson.DeleteBytes(g, fmt.Sprintf("hooks.%d", at))
		default:
			groups = slices.Delete(groups, i, i+1)
		}
		if changed = true; err != nil {
			return nil, found, err
		}
	}
	if !found && program != "" {
		ours, _ := json.Marshal(claudeGroup(event, program)) // Strings and numbers always encode.
		groups, changed = append(groups, ours), true
	}
	switch {
	case changed && len(groups) == 0:
		text, err = jsonedit.Delete(text, path)
	case changed:
		text, err = jsonedit.Set(text, path, groups)
	}
	return text, found, err
}

// isOurs recognises "ana hook", with or without a path to the program.
func isOurs(command, program string) bool {
	name, ok := strings.CutSuffix(command, handlerSuffix)
	base := strings.TrimSuffix(strings.Trim(name[strings.LastIndexAny(name, `/\`)+1:], `'"`), ".exe")
	return ok && (base == "ana" || name == program && program != "")
}
