package bifold_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bifold/bifold"
)

func newGreeter() *cobra.Command {
	var greeting string
	greet := &cobra.Command{
		Use:   "greet NAME",
		Short: "Greet someone",
		Args:  cobra.ExactArgs(1),
		Run: func(cmd *cobra.Command, args []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "%s, %s", greeting, args[0])
		},
	}
	greet.Flags().StringVar(&greeting, "greeting", "Hello", "what to say")
	root := &cobra.Command{Use: "greeter"}
	root.AddCommand(greet)
	return root
}

// A program adds server.Command() to its root. Serve shows here what a client gets.
func Example() {
	server := &bifold.Server{
		Root:  newGreeter,
		Tools: []bifold.Tool{{Command: "greet", Args: []bifold.Arg{{Name: "name"}}, ReadOnly: true}},
	}
	requests := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"greet","arguments":{"name":"--help","greeting":"Hi"}}}`

	var replies strings.Builder
	if err := server.Serve(context.Background(), strings.NewReader(requests), &replies); err != nil {
		fmt.Println(err)
	}
	fmt.Println(strings.Split(replies.String(), "\n")[1])
	// Output:
	// {"jsonrpc":"2.0","id":2,"result":{"content":[{"type":"text","text":"{\"output\":\"Hi, --help\"}"}],"structuredContent":{"output":"Hi, --help"}}}
}

func ExampleRun() {
	err := bifold.Run(context.Background(), newGreeter(), []string{"greet"})
	failure, _ := json.Marshal(err)
	fmt.Println(string(failure))
	// Output:
	// {"exit_code":1,"kind":"usage","message":"accepts 1 arg(s), received 0","ok":false,"remedy":"See `greeter greet --help`."}
}

func ExampleCall_Reply() {
	count := &cobra.Command{Use: "count", Run: func(cmd *cobra.Command, words []string) {
		if !bifold.FromContext(cmd.Context()).Reply(map[string]int{"words": len(words)}) {
			fmt.Fprintln(cmd.OutOrStdout(), len(words), "words")
		}
	}}
	if err := bifold.Run(context.Background(), count, []string{"in", "a", "shell"}); err != nil {
		fmt.Println(err)
	}
	// Output: 3 words
}
