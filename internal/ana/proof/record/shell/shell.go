// Package shell runs a proof's commands, and judges whether each one showed anything.
package shell

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

const (
	// tailBytes is how much of a command's output is kept to explain a failure.
	tailBytes = 2048
	// longestLine bounds what is read of one line. A JSON report has its counts first.
	longestLine = 4096
	// pipeGrace is how long a background process may hold the output open.
	pipeGrace = time.Second
)

// The shell's statuses for a command that it could not start.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// Outcome is how a command ended.
type Outcome struct {
	// ExitCode is -1 for a command that was killed.
	ExitCode int
	// OutputDigest covers stdout and stderr together.
	OutputDigest string
	// Tail is the end of the output.
	Tail     string
	Duration time.Duration
	TimedOut bool
	// IdleRunner names the test runner that executed no test, or is "".
	IdleRunner string
	// FailedRunner names the test runner that reported a failure where the rest of
	// the command may have replaced its status, or is "".
	FailedRunner string
}

// Fault says why the command does not count as a success, or is "".
func (o Outcome) Fault() string {
	switch {
	case o.TimedOut:
		return fmt.Sprintf("it was stopped at the timeout, after %s", o.Duration.Round(100*time.Millisecond))
	case o.ExitCode == exitNotFound:
		return "the shell did not find the command"
	case o.ExitCode < 0:
		return "it was killed by a signal"
	case o.ExitCode != 0:
		return fmt.Sprintf("it exited with status %d", o.ExitCode)
	case o.FailedRunner != "":
		return fmt.Sprintf("%s reported a failure, which the rest of the command hid", o.FailedRunner)
	case o.IdleRunner != "":
		return fmt.Sprintf("%s showed no test being run", o.IdleRunner)
	}
	return ""
}

// Refuted reports whether the command ran to its end and said no.
func (o Outcome) Refuted() bool {
	return !o.TimedOut && o.ExitCode > 0 && o.ExitCode != exitNotExecutable && o.ExitCode != exitNotFound
}

// Run gives command to sh in dir, with no input. Every process that it started
// is ended at the timeout, and its background jobs when it returns. The error is
// for a shell that cannot start, or a cancelled ctx.
func Run(ctx context.Context, dir, command string, timeout time.Duration) (Outcome, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	runner := runnerOf(command)
	digest, output := sha256.New(), &transcript{}
	cmd := exec.CommandContext(limited, "sh", "-c", command)
	cmd.Dir = dir
	if runner == goTest {
		cmd.Env = append(cmd.Environ(), "GOFLAGS="+goFlags(ctx, dir))
	}
	cmd.Stdout = io.MultiWriter(digest, output)
	cmd.Stderr = cmd.Stdout
	cmd.WaitDelay = pipeGrace
	cmd.Cancel = func() error { return killTree(cmd.Process.Pid) }
	isolate(cmd)

	started := time.Now()
	err := cmd.Run()
	if cmd.Process != nil {
		killLeftovers(cmd.Process.Pid)
	}
	timedOut := errors.Is(limited.Err(), context.DeadlineExceeded)
	switch {
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case cmd.ProcessState == nil && !timedOut:
		return Outcome{}, fmt.Errorf("proof commands need a POSIX sh on the PATH: %w", err)
	}
	output.endLine()
	outcome := Outcome{
		ExitCode: cmd.ProcessState.ExitCode(), OutputDigest: fmt.Sprintf("sha256:%x", digest.Sum(nil)),
		Tail: output.lastLines(), Duration: time.Since(started), TimedOut: timedOut,
	}
	if output.tally.failed && canHideStatus(command) {
		outcome.FailedRunner = output.tally.runner
	}
	if !output.tally.ran {
		if outcome.IdleRunner = runner; runner == "" {
			outcome.IdleRunner = output.tally.runner
		}
	}
	return outcome, nil
}

// goFlags makes go test run its tests, and not recall them from its cache, and
// name those that it skips. Other go commands ignore the two flags.
func goFlags(ctx context.Context, dir string) string {
	cmd := exec.CommandContext(ctx, "go", "env", "GOFLAGS")
	cmd.Dir = dir
	flags, _ := cmd.Output() // Without go, the command itself will fail.
	return strings.TrimSpace(string(flags)) + " -count=1 -test.v=true"
}

// transcript reads output as it comes, in constant memory.
type transcript struct {
	tally tally
	line  []byte
	tail  []byte
	cut   bool
}

func (t *transcript) Write(chunk []byte) (int, error) {
	if t.tail = append(t.tail, chunk...); len(t.tail) > tailBytes {
		t.tail, t.cut = append(t.tail[:0], t.tail[len(t.tail)-tailBytes:]...), true
	}
	for part := range bytes.Lines(chunk) {
		t.line = append(t.line, part[:min(len(part), longestLine-len(t.line))]...)
		if part[len(part)-1] == '\n' {
			t.endLine()
		}
	}
	return len(chunk), nil
}

func (t *transcript) endLine() {
	t.tally.read(string(t.line))
	t.line = t.line[:0]
}

func (t *transcript) lastLines() string {
	tail := strings.TrimSpace(plainText(strings.ToValidUTF8(string(t.tail), "")))
	if _, whole, found := strings.Cut(tail, "\n"); t.cut && found {
		return whole
	}
	return tail
}
