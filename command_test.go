package bifold_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold"
)

func TestFlagsGivenToTheServerReachItsTools(t *testing.T) {
	newRoot := func() *cobra.Command {
		root := &cobra.Command{Use: "app"}
		flags := root.PersistentFlags()
		cluster, token := flags.String("cluster", "production", ""), flags.String("token", "", "")
		files, labels := flags.StringSlice("files", nil, ""), flags.StringToString("labels", nil, "")
		root.AddCommand(&cobra.Command{Use: "show", Run: func(cmd *cobra.Command, _ []string) { cmd.Print(*cluster, " ", *token, *files, *labels) }})
		return root
	}
	server := &bifold.Server{
		Root: newRoot, Withhold: map[string]string{"token": "a secret"},
		Tools: []bifold.Tool{{Command: "show"}, {Command: "show", Name: "ask", Confirm: true}},
	}
	root, output := newRoot(), new(strings.Builder)
	root.AddCommand(server.Command())
	root.SetIn(strings.NewReader(hello + callLine(1, "show", "{}") + callLine(2, "show", `{"cluster":"test"}`) + callLine(3, "ask", `{"confirm":true}`)))
	root.SetOut(output)
	if err := bifold.Run(t.Context(), root, []string{"--cluster", "staging", "mcp", "--token=hush", `--files="a,b",c`, "--labels=k=v"}); err != nil {
		t.Fatal(err)
	}
	got := answers(t, output.String())
	wantJSON(t, got["1"][0].Result.StructuredContent, `{"output": "staging hush[a,b c] map[k:v]"}`)
	wantJSON(t, got["2"][0].Result.StructuredContent, `{"output": "test hush[a,b c] map[k:v]"}`)
	if question := "--labels=k=v --token=..."; !strings.Contains(output.String(), question) {
		t.Errorf("the person was not shown %q: %s", question, output)
	}
}

func TestAStoppedServerEnds(t *testing.T) {
	for tool, within := range map[string]time.Duration{"deaf": 5 * time.Second, "asks": 0} {
		synctest.Test(t, func(t *testing.T) {
			server := &bifold.Server{
				Root: func() *cobra.Command {
					return &cobra.Command{Use: "app", Run: func(*cobra.Command, []string) { time.Sleep(time.Hour) }}
				},
				Tools: []bifold.Tool{{Name: "deaf"}, {Name: "asks", Confirm: true}},
			}
			in, client := io.Pipe()
			defer time.Sleep(time.Hour)
			defer client.Close()
			go fmt.Fprint(client, hello, callLine(1, tool, map[string]string{"deaf": "{}", "asks": `{"confirm":true}`}[tool]))

			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			start := time.Now()
			if err := server.Serve(ctx, in, io.Discard); err != nil || time.Since(start) != time.Minute+within {
				t.Errorf("%s: ended after %s with %v", tool, time.Since(start), err)
			}
		})
	}
}
