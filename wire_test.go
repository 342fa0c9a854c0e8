package bifold_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/bifold/bifold"
	"github.com/bifold/bifold/mcptest"
)

const hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"elicitation":{}},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func callLine(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, tool, arguments)
}

type frame struct {
	ID     any
	Method string
	Error  struct{ Code int }
	Result struct {
		StructuredContent json.RawMessage
		ResultType        string
		Tools             []struct{ Name string }
	}
}

// answers indexes a server's responses by id.
func answers(t testing.TB, output string) map[string][]frame {
	t.Helper()
	byID := map[string][]frame{}
	for line := range strings.Lines(output) {
		var message frame
		if err := json.Unmarshal([]byte(line), &message); err != nil {
			t.Fatalf("%q is not a message: %v", line, err)
		}
		if message.Method == "" {
			byID[fmt.Sprint(message.ID)] = append(byID[fmt.Sprint(message.ID)], message)
		}
	}
	return byID
}

func serve(t testing.TB, app *testApp, input string) (map[string][]frame, error) {
	t.Helper()
	var output strings.Builder
	err := app.server().Serve(t.Context(), strings.NewReader(input), &output)
	return answers(t, output.String()), err
}

func TestBadLinesDoNotEndTheSession(t *testing.T) {
	input := "\uFEFF" + hello + "\r\n{oops\n42\n[]\n" + `{"jsonrpc":"2.0","id":5}` + "\n" + `{"jsonrpc":"2.0","method":"no/such"}` + "\n" +
		`{"jsonrpc":"2.0","id":6,"method":"no/such"}` + "\n" + callLine(7, "nonesuch", "{}") + callLine(8, "misbehave", `{"how":"panic"}`) + callLine(9, "echo", "{}")
	got, err := serve(t, &testApp{}, input)
	codes := map[string][]int{}
	for id, frames := range got {
		for _, frame := range frames {
			codes[id] = append(codes[id], frame.Error.Code)
		}
	}
	if err != nil {
		t.Error(err)
	}
	wantJSON(t, codes, `{"<nil>": [-32700, -32600, -32600], "0": [0], "5": [-32600], "6": [-32601], "7": [-32602], "8": [0], "9": [0]}`)
}

func TestEveryPipedCallIsAnswered(t *testing.T) {
	var input strings.Builder
	input.WriteString(hello)
	for id := 1; id <= 200; id++ {
		input.WriteString(callLine(id, "echo", "{}"))
	}
	if got, err := serve(t, &testApp{}, input.String()); err != nil || len(got) != 201 {
		t.Errorf("%d answers, %v", len(got), err)
	}
}

func TestAnOversizedMessageEndsTheSession(t *testing.T) {
	got, err := serve(t, &testApp{}, hello+callLine(1, "echo", `{"text":"`+strings.Repeat("x", 1<<20)+`"}`)+callLine(2, "echo", "{}"))
	if err == nil || bifold.AsError(err).Kind != bifold.KindProtocol || len(got) != 1 {
		t.Errorf("%d answers, %v", len(got), err)
	}
}

func TestAQuestionThatNobodyCanAnswerRunsNothing(t *testing.T) {
	app := &testApp{}
	got, err := serve(t, app, hello+callLine(1, "note_remove", `{"id":"1","confirm":true}`))
	if err != nil || len(got["1"]) != 1 || app.removed.Load() != 0 {
		t.Errorf("got %+v, %v, removed %d", got, err, app.removed.Load())
	}
}

func FuzzSession(f *testing.F) {
	for _, seed := range []string{callLine(1, "echo", `{"tags":"[\"a\"]"}`), "{\n", `{"jsonrpc":"2.0","id":0,"method":"ping"}`, `{"jsonrpc":"2.0","id":{},"result":1}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if strings.Contains(line, "wait") || strings.Contains(line, "misbehave") || strings.Contains(line, "last") {
			t.Skip("these would block, exit or take the last call's id")
		}
		got, err := serve(t, &testApp{}, hello+line+"\n"+`{"jsonrpc":"2.0","id":"last","method":"ping"}`)
		if err != nil || len(got["last"]) != 1 {
			t.Errorf("the session did not go on: %+v, %v", got, err)
		}
	})
}

func program(t *testing.T, arguments ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], arguments...)
	cmd.Env = append(os.Environ(), asProgram+"=1", "CLAUDE_PROJECT_DIR=")
	return cmd
}

func TestAStrayPrintCannotCorruptTheStream(t *testing.T) {
	server := program(t, "mcp")
	var stderr strings.Builder
	server.Stdin, server.Stderr = strings.NewReader(hello+callLine(1, "misbehave", `{"how":"stray"}`)+callLine(2, "echo", "{}")), &stderr
	output, err := server.Output()
	if got := answers(t, string(output)); err != nil || len(got) != 3 || stderr.String() != "stray 0\n" {
		t.Errorf("%d answers, %v, stderr %q", len(got), err, stderr.String())
	}
}

func TestReadOnlyListsOnlyReadOnlyTools(t *testing.T) {
	server := program(t, "mcp", "--read-only")
	server.Stdin = strings.NewReader(hello + `{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n" + callLine(2, "note_remove", `{"id":"1","confirm":true}`))
	output, err := server.Output()
	if err != nil {
		t.Fatal(err)
	}
	got := answers(t, string(output))
	wantJSON(t, []any{got["1"][0].Result.Tools, got["2"][0].Error.Code}, `[[{"Name": "echo"}], -32602]`)
}

func TestTheServerExitsWhenItsClientDiesDuringACall(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows tells of a dead client only at the next write")
	}
	server := program(t, "mcp")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(in, hello+`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"wait","_meta":{"progressToken":1}}}`+"\n")
	for lines := bufio.NewScanner(out); lines.Scan() && !strings.Contains(lines.Text(), `"progress":2`); {
		t.Log(lines.Text())
	}
	// The input stays open, as when a sibling process has inherited it.
	out.Close()
	if err := server.Wait(); err != nil {
		t.Error(err)
	}
}

func TestChildProcessMode(t *testing.T) {
	t.Setenv(asProgram, "1")
	server := new(testApp).server()
	server.ChildProcess = true
	server.Tools[2].AsksApproval = false
	client := mcptest.Connect(t, server)

	var got echoed
	client.Decode("echo", args{"words": []string{"--help", "a b"}}, &got)
	wantJSON(t, []any{got.Words, got.Count}, `[["--help", "a b"], 7]`)
	wantJSON(t, client.Call("misbehave", args{"how": "stray"}).JSON, `{"output": "stray 0\n"}`)
	wantFailure(t, client.Call("misbehave", args{"how": "typed"}), "conflict", "it moved")
	wantFailure(t, client.Call("note_remove", args{"id": "1"}), bifold.KindUsage, "confirm")
	exited := client.Call("misbehave", args{"how": "exit"})
	wantFailure(t, exited, bifold.KindFailed, "giving up")
	wantJSON(t, exited.Failure.ExitCode, "3")
}

func TestResultsSayTheyAreCompleteFromRevision20260728(t *testing.T) {
	const modern = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
	for input, want := range map[string]string{modern: "complete", hello + callLine(1, "echo", "{}"): ""} {
		got, err := serve(t, &testApp{}, input)
		if result := got["1"][0].Result; err != nil || result.ResultType != want || result.StructuredContent == nil {
			t.Errorf("got %+v, %v; want the type %q", got, err, want)
		}
	}
}
