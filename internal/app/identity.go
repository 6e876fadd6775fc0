package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/ingest/spool"
)

// A click names its link only by a number, and every install counts from 1. So whatever holds clicks carries the identity
// of its install, and is refused by any other.

// adopts reports whether the operator has told this start to take over a part: clicks, spool or topic.
func (n *node) adopts(part string) bool { return slices.Contains(n.settings.Adopt, part) }

// foreign is the refusal of a part that holds another install's clicks.
func foreign(what, part string) error {
	return fmt.Errorf("%s belongs to another install, or the link store that it belongs to is missing. Check --data and the servers' "+
		"addresses, or restore a backup. To count its clicks as this install's all the same, start once with --adopt %s", what, part)
}

var errClicksMissing = errors.New("this install's click store is missing. Check --data and --clickhouse, put the store back, or restore a backup. " +
	"To go on with an empty one, start once with --adopt clicks: links then keep their totals, and the statistics start anew")

// ownClicks refuses a click store that is not this install's, and marks one that is new.
func (n *node) ownClicks(ctx context.Context, clicks *clickstore.Store) error {
	// The link store is read first and written last, so that processes which start together agree.
	expected, err := n.store.ExpectsClickStore(ctx)
	if err != nil {
		return err
	}
	found, err := clicks.Identity(ctx)
	if err != nil {
		return err
	}
	install, err := n.store.InstallID(ctx)
	if err != nil {
		return err
	}
	lastLink, err := n.store.LastLinkID(ctx)
	if err != nil {
		return err
	}
	var refusal error
	switch {
	case found.Install == install:
	case found.LastLink == 0 && expected:
		refusal = errClicksMissing
	case found.Install != "", found.LastLink > lastLink:
		refusal = foreign("the click store", "clicks")
	}
	if refusal != nil && !n.adopts("clicks") {
		return refusal
	}
	if errors.Is(refusal, errClicksMissing) {
		if err := n.store.KeepTotals(ctx); err != nil {
			return err
		}
	}
	if found.LastLink > lastLink {
		n.log.Warn("the click store has clicks of links that the link store lacks, so that store may be an old copy; new links will not inherit them")
		if err := n.store.ReserveLinkIDs(ctx, found.LastLink); err != nil {
			return err
		}
	}
	if found.Install != install {
		if err := clicks.SetInstall(ctx, install); err != nil {
			return err
		}
	}
	return n.store.NoteClickStore(ctx)
}

// ownSpool refuses a spool whose waiting clicks are another install's. An empty one is anyone's.
func (n *node) ownSpool(ctx context.Context, folder string, spooled *spool.Spool) error {
	install, err := n.store.InstallID(ctx)
	if err != nil {
		return err
	}
	lastLink, err := n.store.LastLinkID(ctx)
	if err != nil {
		return err
	}
	owner := spooled.Owner()
	if owner != install && (owner != "" || lastLink == 0) && spooled.Backlog().Bytes > 0 && !n.adopts("spool") {
		return foreign("the spool in "+folder, "spool")
	}
	spooled.SetOwner(install)
	return nil
}
