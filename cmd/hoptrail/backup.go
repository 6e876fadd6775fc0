package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/app"
	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/wholefile"
)

type backupCommands struct {
	Backup  backupCommand  `cmd:"" help:"Write everything into one archive. Give --api-key to back up a running server."`
	Restore restoreCommand `cmd:"" help:"Fill an empty install, on one machine or a cluster, from an archive."`
}

type backupCommand struct {
	nodeFlags       `embed:""`
	clickStoreFlags `embed:""`
	remoteFlags     `embed:""`

	File string `arg:"" optional:"" help:"The archive to write, or - for standard output. Named after the time if not given."`
}

func (c *backupCommand) Run(ctx context.Context, term console) error {
	if c.File == "-" {
		return c.write(ctx, term, term.out)
	}
	if c.File == "" {
		c.File = backup.FileName(time.Now())
	}
	var summary backup.Summary
	err := wholefile.Write(c.File, func(file *os.File) (err error) {
		if err := c.write(ctx, term, file); err != nil {
			return err
		}
		// An archive counts as whole only once it has been read back.
		summary, err = verifyArchive(ctx, term, file)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(term.out, "Wrote %s: %s.\n", c.File, contents(summary))
	return nil
}

func (c *backupCommand) write(ctx context.Context, term console, to io.Writer) error {
	bar := term.progress(-1, "Backing up", true)
	to = io.MultiWriter(to, bar)
	if c.remote() {
		resp, err := c.call(ctx, http.MethodGet, "/admin/backup", nil, nil)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if _, err := io.Copy(to, resp.Body); err != nil {
			return fmt.Errorf("the backup broke off: %w", err)
		}
		return bar.Finish()
	}
	if err := app.Backup(ctx, term.settings(c.nodeFlags, c.clickStoreFlags), to); err != nil {
		return orThroughServer(err)
	}
	return bar.Finish()
}

func verifyArchive(ctx context.Context, term console, file *os.File) (backup.Summary, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return backup.Summary{}, fmt.Errorf("an archive is read twice, so it must be a file: %w", err)
	}
	summary, err := backup.Verify(ctx, readWithProgress(term, "Checking", file, size))
	if err != nil {
		fmt.Fprintln(term.err) // The bar has not ended its line.
	}
	return summary, err
}

func readWithProgress(term console, label string, file *os.File, size int64) io.Reader {
	return io.TeeReader(io.NewSectionReader(file, 0, size), term.progress(size, label, true))
}

func contents(s backup.Summary) string {
	return fmt.Sprintf("%s links, %s users, %s clicks and %s conversions",
		humanize.Comma(s.Links), humanize.Comma(s.Users), humanize.Comma(s.Clicks), humanize.Comma(s.Conversions))
}
