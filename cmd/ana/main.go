// Command ana tells what to know before editing a file.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/bifold/bifold/internal/ana/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks the command to stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
