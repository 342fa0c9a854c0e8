// Command miakapp checks, publishes and rolls back the interface of a Miakapp home.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/bifold/bifold/internal/miakapp/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After one signal the command reports what it left in doubt; a second kills it.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.NewApp().Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
