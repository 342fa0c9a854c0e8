package shell

import (
	"path"
	"slices"
	"strings"
)

const goTest = "go test"

// launchers come before the program that a command is really for.
var launchers = []string{
	"env", "time", "nice", "timeout", "exec", "command", "if", "then", "else", "do", "{",
	"npx", "npm", "pnpm", "yarn", "bun", "bunx", "uv", "uvx", "poetry", "pdm", "pipenv", "hatch", "coverage", "run",
	"sh", "bash", "node", "python", "python3", "ruby", "perl", "php", "source", ".",
}

// Words splits a command line into simple commands, and those into unquoted
// words. It expands nothing, so it tells what a command names, not what it does.
func Words(command string) [][]string {
	commands := [][]string{nil}
	var word []rune
	endWord := func() {
		if last := len(commands) - 1; len(word) > 0 {
			commands[last], word = append(commands[last], string(word)), nil
		}
	}
	var quote rune
	escaped, comment := false, false
	for _, r := range command {
		switch {
		case comment && r != '\n':
		case escaped:
			if escaped = false; r != '\n' {
				word = append(word, r)
			}
		case r == '\\' && quote != '\'':
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word = append(word, r)
		case r == '\'' || r == '"':
			quote = r
		case r == '#' && len(word) == 0:
			comment = true
		case strings.ContainsRune(" \t\r<>", r):
			endWord()
		case strings.ContainsRune(";&|()`\n", r):
			endWord()
			commands, comment = append(commands, nil), false
		default:
			word = append(word, r)
		}
	}
	endWord()
	return slices.DeleteFunc(commands, func(words []string) bool { return len(words) == 0 })
}

// Programs lists each simple command from the program or script that it starts.
func Programs(command string) [][]string {
	var programs [][]string
	for _, words := range Words(command) {
		if start := slices.IndexFunc(words, isProgram); start >= 0 {
			programs = append(programs, words[start:])
		}
	}
	return programs
}

// isProgram passes over launchers, their options and numbers, and assignments.
func isProgram(word string) bool {
	return !slices.Contains(launchers, path.Base(word)) && !strings.Contains(word, "=") && word[0] != '-' &&
		strings.Trim(word, "0123456789.smh") != ""
}

// runnerOf names the test runner that a command starts itself, or is "". One
// behind make or a package script is known by its output.
func runnerOf(command string) string {
	for _, words := range Programs(command) {
		// The subcommand may follow a toolchain, or go's -C DIR.
		subcommand := slices.IndexFunc(words[1:], func(word string) bool { return word[0] != '-' && word[0] != '+' }) + 1
		if len(words) > 3 && words[1] == "-C" {
			subcommand = 3
		}
		switch name := path.Base(words[0]); {
		case name == "pytest" || name == "vitest" || name == "jest":
			return name
		case (name == "go" || name == "cargo") && words[subcommand] == "test":
			return name + " test"
		}
	}
	return ""
}

// canHideStatus reports whether a command can succeed although a part of it
// failed, as one that ends in "| tee log" or "|| true" can.
func canHideStatus(command string) bool {
	return len(Words(strings.NewReplacer("&&", " ", ">&", " ").Replace(command))) > 1
}
