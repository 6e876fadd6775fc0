package transfer

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// Conversions can be exported, and not imported.
const Conversions Kind = "conversions"

// Rows asks for an export of clicks or conversions.
type Rows struct {
	Kind Kind
	// View holds the actor, the range and the filters. With no From, it starts at the first row.
	View stats.Request
	// Customer and ExternalID narrow conversions.
	Customer, ExternalID string
	// Cursor, unless it is empty, is Start or the Next of an earlier export. The file then holds what has changed since.
	Cursor string
}

// Export is a file of clicks or conversions that is ready to be written.
type Export struct {
	// Next is the cursor to go on from once the whole file has arrived. It is empty if none was given.
	Next string

	*Service
	kind      Kind
	which     conversion.Selection
	directory *link.Directory
	// since is nil in a full export. until is nil in an export without a cursor.
	since, until *cursor
	// moved are the links whose address has changed since, and with it every row of theirs.
	moved []int64
}

// Prepare checks a request and its cursor, and fixes the next cursor before any row is read. So a change that is made
// during the export comes in the next one, whether or not this one saw it.
func (s *Service) Prepare(ctx context.Context, views *stats.Service, r Rows) (*Export, error) {
	if err := r.View.Actor.Require(account.Members); err != nil {
		return nil, err
	}
	e := &Export{Service: s, kind: r.Kind, which: conversion.Selection{Customer: r.Customer, ExternalID: r.ExternalID}}
	var latest int64
	var err error
	if r.Cursor != "" {
		e.until = &cursor{}
		if *e.until, latest, err = s.present(ctx, r.View.Actor.Workspace); err != nil {
			return nil, err
		}
	}
	r.View.From = cmp.Or(r.View.From, stats.Beginning)
	if r.Kind == Conversions {
		r.View.Traffic = clickstore.All
	}
	if e.which.View, err = views.Resolve(ctx, r.View); err != nil {
		return nil, err
	}
	if r.Kind == Conversions {
		if err := e.which.Check(); err != nil {
			return nil, err
		}
	}
	if e.directory, err = s.links.Directory(ctx); err != nil || r.Cursor == "" {
		return e, err
	}
	if r.View.To == "" {
		// An import may bring a click of tomorrow, which would not be new any more once the range had reached it.
		e.which.View.To = clickstore.EndOfTime()
	}
	return e, e.resume(ctx, strings.TrimSpace(r.Cursor), latest)
}

func (e *Export) resume(ctx context.Context, text string, latest int64) error {
	secret, err := e.store.CursorSecret(ctx)
	if err != nil {
		return err
	}
	view := e.which.View
	e.until.Question, e.until.Links = e.questionDigest(), linksDigest(view.Links, e.until.LastLink)
	if e.Next = e.until.sign(secret); text == Start {
		return nil
	}
	since, err := parseCursor(text, secret)
	switch {
	case err != nil:
		return err
	case since.Question != e.until.Question:
		return startAgain("is from another export: its kind, workspace, range, filters or base URL differ")
	case since.Position > latest || since.Correction > e.until.Correction || since.LastLink > e.until.LastLink:
		return startAgain("is ahead of this install, whose data or clock has been set back")
	case since.Links != linksDigest(view.Links, since.LastLink):
		return startAgain("is for other links: the filter on links differs, or a link has since entered or left its tag, its folder or your sight")
	}
	e.since = &since
	e.moved, err = e.store.LinksMoved(ctx, view.Workspace, since.Correction)
	return err
}

// Write writes the file.
func (e *Export) Write(ctx context.Context, format sheet.Format, out io.Writer) error {
	if e.kind == Conversions {
		return e.writeConversions(ctx, format, out)
	}
	return e.writeClicks(ctx, format, out)
}

// tooNew reports whether a link was made after the next cursor was fixed.
func (e *Export) tooNew(link int64) bool { return e.until != nil && link > e.until.LastLink }
