package stdio

import (
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A subscription is a call that stays open for as long as the session does.
const methodSubscribe = "subscriptions/listen"

// ledger tracks the calls that await an answer, in each direction.
type ledger struct {
	mu sync.Mutex
	// owed holds the client's calls; awaited, ours.
	owed, awaited map[jsonrpc.ID]bool
	// unwritten counts the messages on their way out.
	unwritten int
	changed   chan struct{}
}

func newLedger() *ledger {
	return &ledger{owed: map[jsonrpc.ID]bool{}, awaited: map[jsonrpc.ID]bool{}, changed: make(chan struct{}, 1)}
}

// received notes a message from the client. It refuses a call whose id is in
// use, which the SDK would never answer.
func (l *ledger) received(message jsonrpc.Message) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch message := message.(type) {
	case *jsonrpc.Response:
		delete(l.awaited, message.ID)
	case *jsonrpc.Request:
		if l.owed[message.ID] {
			return false
		}
		if message.IsCall() && message.Method != methodSubscribe {
			l.owed[message.ID] = true
		}
	}
	return true
}

// sending notes a message before it is written, since the client may act on it
// at once. Call the result when it has been written.
func (l *ledger) sending(message jsonrpc.Message) (written func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch message := message.(type) {
	case *jsonrpc.Response:
		delete(l.owed, message.ID)
	case *jsonrpc.Request:
		if message.IsCall() {
			l.awaited[message.ID] = true
		}
	}
	l.unwritten++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.unwritten--
		select {
		case l.changed <- struct{}{}:
		default:
		}
	}
}

// drain is for when the input has ended. It hands over our own calls, which
// nobody will answer now, and says whether the client has all its answers.
func (l *ledger) drain() (unanswerable []jsonrpc.ID, settled bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	unanswerable = slices.Collect(maps.Keys(l.awaited))
	clear(l.awaited)
	return unanswerable, len(l.owed) == 0 && l.unwritten == 0
}
