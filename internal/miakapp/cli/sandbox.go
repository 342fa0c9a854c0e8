package cli

import (
	"errors"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/bifold/bifold/internal/miakapp/failure"
	"github.com/bifold/bifold/internal/miakapp/ident"
	"github.com/bifold/bifold/internal/miakapp/sandbox"
	"github.com/bifold/bifold/internal/terminal"
)

type sandboxOptions struct {
	dir, home string
	port      uint16
	plane     sandbox.Options
}

func newSandboxCommand(*App) *cobra.Command {
	var opts sandboxOptions
	cmd := &cobra.Command{
		Use:   "sandbox --dir DIR",
		Short: "Run a local control plane to rehearse on",
		Long: "Run a local control plane to rehearse on, over TLS on loopback, until interrupted.\n" +
			"It keeps its address, key and releases in DIR, and logs each request on stderr.",
		Example: "  miakapp sandbox --dir ~/.miakapp-sandbox",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runSandbox(cmd, opts) },
	}
	cmd.PersistentFlags().StringVar(&opts.dir, "dir", "", "`folder` that holds the sandbox's data (required)")
	cmd.PersistentFlags().StringVar(&opts.home, "home", "sandbox-home", "`ID` of the home")
	flags := cmd.Flags()
	flags.Uint16Var(&opts.port, "port", 0, "`port` on 127.0.0.1 (default that of the last run, at first any free one)")
	flags.BoolVar(&opts.plane.NoPointerRead, "no-pointer-read", false, "act as an older server, whose live generation cannot be read")
	flags.BoolVar(&opts.plane.NoRateLimits, "no-rate-limits", false, "never answer 429")
	cmd.AddCommand(newSandboxOwnerCommands(&opts)...)
	return cmd
}

func openSandbox(opts sandboxOptions) (*sandbox.Plane, error) {
	if opts.dir == "" {
		return nil, failure.Usage.Errorf("Pass a folder for its data, such as --dir ~/.miakapp-sandbox.", "the sandbox needs --dir")
	}
	if err := ident.CheckHomeID(opts.home); err != nil {
		return nil, failure.Usage.Errorf("Pass an ID such as my-home.", "--home: %w", err)
	}
	dir, err := filepath.Abs(opts.dir)
	if err != nil {
		return nil, sandboxFailure(err)
	}
	plane, err := sandbox.Open(dir, opts.plane)
	if err != nil {
		return nil, sandboxFailure(err)
	}
	return plane, nil
}

func sandboxFailure(err error) error {
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Usage.Errorf("If the sandbox is running, use that one. Otherwise pass another --port.", "the sandbox cannot start: %w", err)
	}
	return failure.Project.Errorf("Pass a folder that you can write: a new one, or one that this version of miakapp made.", "the sandbox cannot use its folder: %w", err)
}

func runSandbox(cmd *cobra.Command, opts sandboxOptions) error {
	opts.plane.Log = cmd.ErrOrStderr()
	plane, err := openSandbox(opts)
	if err != nil {
		return err
	}
	defer plane.Close()
	key, err := plane.StartKey(opts.home)
	if err != nil {
		return sandboxFailure(err)
	}
	listener, err := plane.Listen(int(opts.port))
	if err != nil {
		return sandboxFailure(err)
	}
	defer listener.Close()
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	address := sandboxAddress{plane.Issuer(), opts.home, key, plane.CAFile()}
	if err := emit(cmd, output{Fields: address, Text: address.print}); err != nil {
		return err
	}
	return plane.Serve(ctx, listener)
}

type sandboxAddress struct {
	URL    string `json:"url"`
	Home   string `json:"home"`
	Key    string `json:"key"`
	CAFile string `json:"ca_file"`
}

func (a sandboxAddress) print(p *terminal.Printer) {
	p.Linef("The sandbox is at %s. Its key works nowhere else. In another shell:", terminal.Strong(a.URL))
	p.Blank()
	p.Linef("  export MIAKAPP_ISSUER=%s", a.URL)
	p.Linef("  export MIAKAPP_CA_FILE=%s", shellescape.Quote(a.CAFile))
	p.Linef("  export MIAKAPP_HOME_KEY=%s", a.Key)
	p.Linef("  miakapp init --home %s --control-plane %s", a.Home, a.URL)
	p.Blank()
	p.Linef("Press Ctrl-C to stop.")
}
