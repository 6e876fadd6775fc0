package doctor

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	// leastRoom holds the spool for about 400,000 clicks, and enoughRoom for ten times that.
	leastRoom  = 100 * humanize.MByte
	enoughRoom = humanize.GByte
	// maxSkew is within the 3 s by which the job that judges clicks lets clocks differ.
	maxSkew = 2 * time.Second
)

// Folder checks that a file can be written into a folder, and that its disk has room.
func (r *Report) Folder(flag, path string) {
	const area = "Disk"
	probe, err := os.CreateTemp(path, ".doctor-*")
	if err != nil {
		r.Fail(area, fmt.Sprintf("Nothing can be written into %s: %v", path, err), "Check "+flag+", and that the folder exists, has room and belongs to Hoptrail's user.")
		return
	}
	defer os.Remove(probe.Name())
	defer probe.Close()
	free, err := freeBytes(path)
	left := fmt.Sprintf("%s has %s free.", path, humanize.Bytes(free))
	const mend = "Enlarge the disk, keep fewer backups, or shorten the retention on the admin's Data page. A full disk drops clicks."
	switch {
	case err != nil:
		r.Warn(area, fmt.Sprintf("The room in %s is unknown: %v", path, err), "")
	case free < leastRoom:
		r.Fail(area, left, mend)
	case free < enoughRoom:
		r.Warn(area, left, mend)
	default:
		r.OK(area, "%s", left)
	}
}

const mendClock = "Turn on time synchronisation, as with `timedatectl set-ntp true`. Clicks' times, certificates and two-factor codes depend on it."

// Clock checks that something keeps this machine's clock right.
func (r *Report) Clock() {
	if synchronised, known := clockState(); synchronised {
		r.OK("Clock", "This machine's clock is synchronised.")
	} else if known {
		r.Warn("Clock", "Nothing is known to keep this machine's clock right.", mendClock)
	}
}

// ServerClock compares a server's clock with this machine's.
func (r *Report) ServerClock(ctx context.Context, name string, ask func(context.Context) (time.Time, error)) {
	before := time.Now()
	theirs, err := ask(ctx)
	// The server read its clock at some time during the call.
	skew := max(before.Sub(theirs), time.Until(theirs))
	switch {
	case err != nil:
		r.Warn("Clock", fmt.Sprintf("%s did not tell its time: %v", name, err), "")
	case skew > maxSkew:
		r.Fail("Clock", fmt.Sprintf("The clocks of %s and this machine are %s apart.", name, skew.Round(time.Second)), mendClock)
	default:
		r.OK("Clock", "%s agrees with this machine.", name)
	}
}
