// Command kustomize is the Kubernetes project's kustomize, unchanged, with an
// "mcp" subcommand that serves three of its commands.
package main

import (
	"os"

	"sigs.k8s.io/kustomize/kustomize/v5/commands"

	"github.com/bifold/bifold"
)

var server = &bifold.Server{
	Root:         commands.NewDefaultCommand,
	ChildProcess: true, // kustomize keeps its flags in globals and prints to os.Stdout
	Tools: []bifold.Tool{
		{
			Command: "build", ReadOnly: true, OpenWorld: true, // a kustomization may name a remote base
			Args:     []bifold.Arg{{Name: "dir", Help: "folder with a kustomization.yaml", Optional: true}},
			Withhold: map[string]string{"*": "its flags write files, run plugins or lift the load restrictions"},
		},
		{Command: "edit add resource", Args: []bifold.Arg{{Name: "files", Repeated: true}}, Idempotent: true},
		{Command: "edit set image", Args: []bifold.Arg{{Name: "images", Repeated: true, Example: "nginx:1.27"}}, Destructive: true, Confirm: true},
	},
}

func main() {
	root := commands.NewDefaultCommand()
	root.AddCommand(server.Command())
	if root.Execute() != nil {
		os.Exit(1)
	}
}
