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
	Serve      serveCommand      `cmd:"" help:"Run everything in one process."`
	Redirector redirectorCommand `cmd:"" help:"Redirect a cluster's visitors, and ship their clicks to Kafka."`
	Collector  collectorCommand  `cmd:"" help:"Move a cluster's clicks from Kafka into ClickHouse."`
	API        apiCommand        `cmd:"" name:"api" help:"Serve a cluster's API and dashboard."`
	Health     healthCommand     `cmd:"" help:"Exit with 0 if the process at --admin-listen is ready, and with 1 if not."`
	Doctor     doctorCommand     `cmd:"" help:"Check an install, given its server's settings, and say how to mend what is wrong."`
	Version    versionCommand    `cmd:"" help:"Print the version."`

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
	if err := run(ctx, os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}); err != nil {
		fmt.Fprintln(os.Stderr, "hoptrail:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, term console) error {
	parser, err := kong.New(&cli{},
		kong.Name("hoptrail"),
		kong.Description("A link shortener built for click analytics.\n\n"+
			"Each flag is also a variable: --mysql is HOPTRAIL_MYSQL, and HOPTRAIL_MYSQL_FILE names a file that holds it."),
		kong.DefaultEnvars("HOPTRAIL"),
		kong.PostBuild(shareRoleFlags),
		kong.PostBuild(hideUnusedFlags),
		kong.Resolvers(kong.ResolverFunc(settingFromFile)),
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
	err = command.Run()
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted: %w", err)
	}
	return err
}
