package e2e

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bifold/bifold/internal/ana/cli"
	"github.com/bifold/bifold/internal/testkit"
	"github.com/bifold/bifold/mcptest"
)

var loadCalls = flag.Int("calls", 2000, "tool calls in the load test")

// The servers here run in process, so that the race detector sees them.

// keepScanning edits a file and replaces the index, again and again, until stop is called.
func keepScanning(t *testing.T, dir string) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var scanning sync.WaitGroup
	scanning.Go(func() {
		scans := 0
		for ; ctx.Err() == nil; scans++ {
			testkit.WriteFiles(t, dir, map[string]string{"log/log.go": fmt.Sprintf("package log\n\nconst Entry%d = 1\n", scans)})
			if output, err := program(t, dir, "ana", "scan", "--save").CombinedOutput(); err != nil {
				t.Errorf("scan: %v\n%s", err, output)
			}
		}
		t.Logf("the index was replaced %d times", scans)
	})
	return func() {
		cancel()
		scanning.Wait()
	}
}

func askMixed(t *testing.T, session *mcp.ClientSession, first, count int) {
	for i := first; i < first+count && !t.Failed(); i++ {
		question := questions[i%len(questions)]
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: question.tool, Arguments: question.arguments})
		if err != nil {
			t.Errorf("%s: %v", question.tool, err)
		} else if text := result.Content[0].(*mcp.TextContent).Text; result.IsError || !strings.Contains(text, question.want) {
			t.Errorf("%s lacks %s: %s", question.tool, question.want, text)
		}
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestLoadWhileTheIndexIsReplaced(t *testing.T) {
	dir := harbour(t)
	t.Chdir(dir)
	session := mcptest.Connect(t, cli.NewServer()).Session
	defer keepScanning(t, dir)()
	const callers = 8
	run := func(calls int) int64 {
		var calling sync.WaitGroup
		for caller := range callers {
			calling.Go(func() { askMixed(t, session, caller, calls/callers) })
		}
		calling.Wait()
		return liveHeap()
	}
	warm := run(200)
	after := run(*loadCalls)
	t.Logf("%d calls; live heap %d KiB before and %d KiB after", *loadCalls, warm>>10, after>>10)
	// One command tree kept per call would come to many megabytes.
	if after-warm > 1<<20 {
		t.Error("the heap grew")
	}
}

func TestHTTPClientsWhileTheIndexIsReplaced(t *testing.T) {
	dir := harbour(t)
	t.Chdir(dir)
	notices, stderr := io.Pipe()
	ctx, stop := context.WithCancel(t.Context())
	var serving, clients sync.WaitGroup
	defer serving.Wait()
	defer stop()
	serving.Go(func() {
		defer stderr.Close()
		if status := cli.Main(ctx, []string{"mcp", "--transport=http", "--listen=127.0.0.1:0"}, nil, io.Discard, stderr); status != 0 {
			t.Errorf("exit status %d", status)
		}
	})
	notice, _ := bufio.NewReader(notices).ReadString('\n')
	url := strings.TrimSpace(strings.TrimPrefix(notice, "Serving MCP at "))
	defer keepScanning(t, dir)()

	for i := range 64 {
		clients.Go(func() {
			session, err := mcp.NewClient(&mcp.Implementation{Name: "load"}, nil).Connect(ctx, &mcp.StreamableClientTransport{Endpoint: url}, nil)
			if err != nil {
				t.Error(err)
				return
			}
			defer session.Close()
			askMixed(t, session, i, 2*len(questions))
		})
	}
	clients.Wait()
}

func TestParity(t *testing.T) { mcptest.CheckParity(t, cli.NewServer()) }
