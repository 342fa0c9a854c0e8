// Package bifold serves a Cobra application over the Model Context Protocol.
//
// A tool call becomes the arguments that a person would type and runs the same
// command, so nothing is written twice. Name the commands to offer, and add the
// "mcp" subcommand:
//
//	func main() {
//		server := &bifold.Server{
//			Root: newRootCommand,
//			Tools: []bifold.Tool{
//				{Command: "note list", ReadOnly: true},
//				{Command: "note remove", Args: []bifold.Arg{{Name: "id"}}, Destructive: true, Confirm: true},
//			},
//		}
//		root := newRootCommand()
//		root.AddCommand(server.Command())
//		if err := bifold.Run(context.Background(), root, os.Args[1:]); err != nil {
//			fmt.Fprintln(os.Stderr, err)
//			os.Exit(bifold.AsError(err).ExitCode)
//		}
//	}
//
// Schemas come from the commands' flags. Commands need no change: what they
// print is the result. One that wants more gets its [Call] from [FromContext],
// and returns an [*Error] to say what kind of failure it met and what to try.
//
// Package mcptest checks that tools and commands agree, and package connect
// registers the server with MCP clients.
package bifold
