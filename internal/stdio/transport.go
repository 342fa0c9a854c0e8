// Package stdio carries MCP over a pair of streams. Unlike the SDK's own
// transport, it survives bad lines and answers every call before it ends.
package stdio

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	// ErrTooLong ends a session whose client sent a message over the limit.
	ErrTooLong = errors.New("message too long")
	// ErrClientGone ends a session whose client can no longer be written to.
	ErrClientGone = errors.New("the client has gone")
)

// Transport is an mcp.Transport of one JSON message a line.
type Transport struct {
	In       io.Reader
	Out      io.Writer
	MaxBytes int
}

// Connect starts reading.
func (t *Transport) Connect(context.Context) (mcp.Connection, error) {
	c := &connection{
		out:      t.Out,
		messages: make(chan jsonrpc.Message),
		closed:   make(chan struct{}),
		ledger:   newLedger(),
	}
	go c.pump(t.In, t.MaxBytes)
	return c, nil
}

type connection struct {
	writing sync.Mutex
	out     io.Writer

	messages chan jsonrpc.Message
	// ended says why messages was closed.
	ended  error
	ledger *ledger

	closing sync.Once
	closed  chan struct{}
}

// pump delivers the input, then holds back its end until every call has its
// answer: the SDK drops the answers still owed once Read fails.
func (c *connection) pump(in io.Reader, maxBytes int) {
	defer close(c.messages)
	c.ended = c.readLines(in, maxBytes)
	for {
		unanswerable, settled := c.ledger.drain()
		if settled {
			return
		}
		for _, id := range unanswerable {
			c.deliver(&jsonrpc.Response{ID: id, Error: errors.New("the client closed its input without answering")})
		}
		select {
		case <-c.ledger.changed:
		case <-c.closed:
			return
		}
	}
}

func (c *connection) readLines(in io.Reader, maxBytes int) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxBytes+len("\r\n"))
	for lines.Scan() {
		if len(lines.Bytes()) > maxBytes {
			return ErrTooLong
		}
		message, rejection := parse(lines.Bytes())
		if message != nil && !c.ledger.received(message) {
			message, rejection = nil, reject(nil, jsonrpc.CodeInvalidRequest, "a call with this id is still running")
		}
		if rejection != nil {
			if err := c.writeLine(rejection); err != nil {
				return err
			}
		} else if message != nil && !c.deliver(message) {
			break
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return ErrTooLong
	case err != nil:
		return err
	}
	return io.EOF
}

func (c *connection) deliver(message jsonrpc.Message) bool {
	select {
	case c.messages <- message:
		return true
	case <-c.closed:
		return false
	}
}

func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, open := <-c.messages:
		if !open {
			return nil, c.ended
		}
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := encode(message)
	if err != nil {
		return err
	}
	defer c.ledger.sending(message)()
	return c.writeLine(line)
}

func (c *connection) writeLine(line []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(append(line, '\n')); err != nil {
		return fmt.Errorf("%w: %w", ErrClientGone, err)
	}
	return nil
}

func (c *connection) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return nil
}

func (c *connection) SessionID() string { return "" }
