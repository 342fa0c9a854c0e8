package bifold

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/bifold/bifold/internal/argv"
)

// maxRunningCalls bounds the memory and processes that a burst of calls takes.
const maxRunningCalls = 32

// caller turns tool calls into runs of the command tree.
type caller struct {
	server    *Server
	stateless bool
	approvals *approvals
	running   *semaphore.Weighted

	sharedTree sync.Mutex
}

func newCaller(server *Server, stateless bool) *caller {
	return &caller{server: server, stateless: stateless, approvals: newApprovals(), running: semaphore.NewWeighted(maxRunningCalls)}
}

func (c *caller) handler(tool *boundTool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
		defer func() {
			if cause := recover(); cause != nil {
				result = c.failure(panicked(cause))
			}
		}()
		call := &Call{ctx: ctx, request: request, stateless: c.stateless, approvals: c.approvals, progress: -1}
		payload, err := c.run(call, tool)
		switch {
		case call.question != nil:
			return c.approvals.ask(call.args, *call.question), nil
		case err != nil:
			return c.failure(err), nil
		}
		return jsonResult(payload), nil
	}
}

func (c *caller) failure(err error) *mcp.CallToolResult {
	if c.server.Classify != nil {
		err = c.server.Classify(AsError(err))
	}
	return failureResult(err)
}

func (c *caller) run(call *Call, tool *boundTool) (payload json.RawMessage, err error) {
	params := call.request.Params
	if call.args, err = tool.line.Build(params.Arguments); err != nil {
		if refusal, ok := errors.AsType[*argv.Refusal](err); ok {
			return nil, Usagef(refusal.Remedy, "%s", refusal.Message)
		}
		return nil, err
	}
	if params.RequestState != "" && !accepted(params) {
		return nil, declined()
	}
	if tool.Confirm && !tool.AsksApproval {
		if err := call.Approve("Run this command?\n\n" + tool.show(call.args)); err != nil {
			return nil, err
		}
	}
	if err := c.running.Acquire(call.ctx, 1); err != nil {
		return nil, err
	}
	defer c.running.Release(1)
	if c.server.ChildProcess {
		return c.runChild(call, tool)
	}
	return c.runInProcess(call, tool)
}

func (c *caller) runInProcess(call *Call, tool *boundTool) (json.RawMessage, error) {
	root := c.server.Root()
	if err := tool.checkTarget(root, call.args); err != nil {
		return nil, err
	}
	if root.TraverseChildren {
		// Traversing has parsed flags into this tree, and lists would be doubled.
		root = c.server.Root()
	}
	var printed capture
	root.SetIn(strings.NewReader(""))
	root.SetOut(&printed)
	root.SetErr(io.Discard)
	if err := Run(context.WithValue(call.ctx, callKey{}, call), root, call.args); err != nil {
		return nil, printed.explain(AsError(err))
	}
	if call.reply == nil {
		return printed.payload()
	}
	payload, err := encodeJSON(call.reply)
	if err == nil && !bytes.HasPrefix(payload, []byte("{")) {
		err = fmt.Errorf("the reply is a %T, not a JSON object", call.reply)
	}
	if err != nil {
		return nil, &Error{Kind: KindInternal, Err: err, Remedy: "This is a fault in the program. Report it."}
	}
	return payload, nil
}
