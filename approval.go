package bifold

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	approvalInput    = "approval"
	approvalLifetime = 10 * time.Minute
)

var errAwaitingApproval = errors.New("waiting for the person's approval")

// Approve asks the person to agree to message, which says what is about to
// happen. Call it once, before changing anything, and return any error: the
// command is then run again from the start with the answer, and gets nil here
// only if it gives the same message. In a shell, and for a client that cannot
// ask, it returns nil.
func (c *Call) Approve(message string) error {
	if c == nil || !canAsk(c.request.ClientCapabilities()) {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.request.Params.RequestState == "" {
		c.question = &message
		return errAwaitingApproval
	}
	if !accepted(c.request.Params) {
		return declined()
	}
	return c.approvals.redeem(c.request.Params.RequestState, c.args, message)
}

// canAsk reports support for forms, which an empty capability also means.
func canAsk(client *mcp.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

func accepted(params *mcp.CallToolParamsRaw) bool {
	answer, ok := params.InputResponses[approvalInput].(*mcp.ElicitResult)
	return ok && answer != nil && answer.Action == "accept"
}

func declined() *Error {
	return &Error{
		Kind:    KindDeclined,
		Message: "the person did not approve, so nothing was done",
		Remedy:  "Ask them what they want instead. Do not repeat the call unless they say so.",
	}
}

// approvals signs the state that a client echoes with the person's answer, so
// that a yes holds for one argv and one message, once, and not for long.
type approvals struct {
	key []byte
	now func() time.Time

	mu    sync.Mutex
	spent map[string]time.Time
}

func newApprovals() *approvals {
	return &approvals{key: []byte(rand.Text()), now: time.Now, spent: map[string]time.Time{}}
}

// ask builds the result that has the client put message to the person. For a
// client older than revision 2026-07-28, the SDK turns it into an elicitation.
func (a *approvals) ask(args []string, message string) *mcp.CallToolResult {
	ticket := fmt.Sprintf("%d-%s", a.now().Add(approvalLifetime).Unix(), rand.Text())
	return &mcp.CallToolResult{
		RequestState: ticket + "." + a.sign(ticket, args, message),
		InputRequests: mcp.InputRequestMap{approvalInput: &mcp.ElicitParams{
			Mode: "form", Message: message,
			RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}},
		}},
	}
}

func (a *approvals) sign(ticket string, args []string, message string) string {
	mac := hmac.New(sha256.New, a.key)
	fmt.Fprintf(mac, "%q %q %q", ticket, args, message)
	return fmt.Sprintf("%x", mac.Sum(nil))
}

func (a *approvals) redeem(state string, args []string, message string) error {
	ticket, signature, _ := strings.Cut(state, ".")
	if !hmac.Equal([]byte(signature), []byte(a.sign(ticket, args, message))) {
		return voidApproval("is not for what would happen now")
	}
	seconds, _, _ := strings.Cut(ticket, "-")
	unix, _ := strconv.ParseInt(seconds, 10, 64) // signed above, so well formed
	expiry, now := time.Unix(unix, 0), a.now()
	if now.After(expiry) {
		return voidApproval("has expired")
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.spent, func(_ string, expiry time.Time) bool { return now.After(expiry) })
	if _, used := a.spent[ticket]; used {
		return voidApproval("was already used")
	}
	a.spent[ticket] = expiry
	return nil
}

func voidApproval(why string) *Error {
	return &Error{
		Kind:    KindDeclined,
		Message: "the approval " + why + ", so nothing was done",
		Remedy:  "Call the tool again, and the person will be asked afresh.",
	}
}
