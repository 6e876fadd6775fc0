// Hoptrail shortens links, redirects their visitors and counts the clicks.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // Zones must work on a machine or in an image that has none.

	"github.com/alecthomas/kong"
)

type cli struct {
	Serve serveCommand `cmd:"" help:"Run everything in one process."`

	geoipCommands    `embed:""`
	demoCommands     `embed:""`
	transferCommands `embed:""`
	backupCommands   `embed:""`
	accountCommands  `embed:""`
}

// console is where a command reads and writes. Messages for people go to out, and logs and progress to err.
type console struct {
	in       io.Reader
	out, err io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := run(ctx, os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}); err != nil && !errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "hoptrail:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, term console) error {
	parser, err := kong.New(&cli{},
		kong.Name("hoptrail"),
		kong.Description("A link shortener built for click analytics."),
		kong.DefaultEnvars("HOPTRAIL"),
		kong.Writers(term.out, term.err),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(term),
	)
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return err
	}
	return command.Run()
}
