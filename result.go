package bifold

import (
	"bytes"
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxOutputBytes caps what is kept of one stream of one command.
const maxOutputBytes = 16 << 20

// jsonResult carries payload twice, for clients that read only text.
func jsonResult(payload json.RawMessage) *mcp.CallToolResult {
	return &mcp.CallToolResult{
		Content:           []mcp.Content{&mcp.TextContent{Text: string(payload)}},
		StructuredContent: payload,
	}
}

func failureResult(err error) *mcp.CallToolResult {
	failure := AsError(err)
	payload, err := failure.MarshalJSON()
	if err != nil {
		// Only Details can fail to encode, and the failure matters more than they do.
		failure.Details = nil
		return failureResult(failure)
	}
	result := jsonResult(payload)
	result.IsError = true
	return result
}

// encodeJSON leaves "<", ">" and "&" as they are: a model reads this text.
func encodeJSON(value any) (json.RawMessage, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(encoded.Bytes()), err
}

// capture keeps the start of what a command prints. Writes never fail, so that
// a talkative command is not stopped half way through a change.
type capture struct {
	mu   sync.Mutex
	text []byte
	cut  bool
}

func (c *capture) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept := min(len(data), maxOutputBytes-len(c.text))
	c.text = append(c.text, data[:kept]...)
	c.cut = c.cut || kept < len(data)
	return len(data), nil
}

// payload is the result of a command that printed and did not call Reply.
func (c *capture) payload() (json.RawMessage, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if text := bytes.TrimSpace(c.text); !c.cut && bytes.HasPrefix(text, []byte("{")) && json.Valid(text) {
		return encodeJSON(json.RawMessage(bytes.ToValidUTF8(text, []byte("\uFFFD"))))
	}
	return encodeJSON(struct {
		Output    string `json:"output"`
		Truncated bool   `json:"truncated,omitempty"`
	}{string(c.text), c.cut})
}

// explain adds what a command printed to a failure of no particular kind. A
// checker lists its faults there, and its error says only "3 problems".
func (c *capture) explain(failure *Error) *Error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if failure.Kind == KindFailed && failure.Details == nil && len(c.text) > 0 {
		failure.Details = map[string]any{"output": string(c.text)}
	}
	return failure
}

// flatResult is a finished mcp.CallToolResult with no MarshalJSON. encoding/json
// scans what such a method returns again at each level, which doubles the cost of
// a call with a large answer.
type flatResult struct {
	mcp.ResultBase
	Content           [1]flatText `json:"content"`
	StructuredContent any         `json:"structuredContent"`
	IsError           bool        `json:"isError,omitempty"`
	ResultType        string      `json:"resultType,omitempty"`
}

type flatText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// typedResultsSince is the first revision in which a result says whether it is complete.
const typedResultsSince = "2026-07-28"

func flattenResults(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		finished, ok := result.(*mcp.CallToolResult)
		if err != nil || !ok || len(finished.Content) == 0 {
			return result, err
		}
		flat := &flatResult{
			Content:           [1]flatText{{"text", finished.Content[0].(*mcp.TextContent).Text}},
			StructuredContent: finished.StructuredContent,
			IsError:           finished.IsError,
		}
		if request.(*mcp.CallToolRequest).ProtocolVersion() >= typedResultsSince {
			flat.ResultType = "complete"
		}
		return flat, nil
	}
}
