package bifold

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"time"
)

// childGrace is how long an interrupted child has to clean up before it is killed.
const childGrace = 2 * time.Second

func (c *caller) runChild(call *Call, tool *boundTool) (json.RawMessage, error) {
	if err := c.checkChildTarget(tool, call.args); err != nil {
		return nil, err
	}
	program := c.server.Executable
	if program == "" {
		var err error
		if program, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	var stdout, stderr capture
	child := exec.CommandContext(call.ctx, program, call.args...)
	child.Stdout, child.Stderr = &stdout, &stderr
	child.Cancel = func() error { return child.Process.Signal(os.Interrupt) }
	child.WaitDelay = childGrace

	err := child.Run()
	if call.ctx.Err() != nil {
		return nil, call.ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, childFailure(exit, &stdout, stderr.text)
	}
	// A daemon that the child started may hold its output open. That is no failure.
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, err
	}
	return stdout.payload()
}

// checkChildTarget takes turns, as the tree may be shared and Cobra's look-up writes to it.
func (c *caller) checkChildTarget(tool *boundTool, args []string) error {
	c.sharedTree.Lock()
	defer c.sharedTree.Unlock()
	return tool.checkTarget(c.server.Root(), args)
}

// childFailure is the failure object that the child printed, or else one made
// from its exit status and what it said.
func childFailure(exit *exec.ExitError, stdout *capture, stderr []byte) *Error {
	failure := &Error{}
	if json.Unmarshal(stderr, failure) == nil || json.Unmarshal(stdout.text, failure) == nil {
		return failure
	}
	return stdout.explain(&Error{
		Kind:     KindFailed,
		ExitCode: max(exit.ExitCode(), 1),
		Message:  cmp.Or(string(bytes.TrimSpace(stderr)), exit.Error()),
	})
}
