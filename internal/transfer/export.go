package transfer

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

const (
	// An export looks up the links of clicksPerLookup clicks at once, and remembers the addresses of up to maxNamedLinks.
	clicksPerLookup = 2000
	maxNamedLinks   = 100_000
)

var linkColumns = []string{
	"short_url", "url", "domain", "slug", "title", "tags", "created_at", "clicks", "archived", "custom", "starts_at", "expires_at", "expired_url",
	"max_clicks", "protected", "forward_query", "redirect_status", "pass_click_id", "rules", "variants", "former_domain", "taken_down",
}

// LinkFilter picks the links of an export. The zero value picks all that are not deleted.
type LinkFilter struct {
	// Tags must all be on a link.
	Tags   []string
	Domain string
	// Folder is as in link.Listing.
	Folder *int64
}

// ExportLinks writes a workspace's links with their settings. It says which have a password, and never what it is.
func (s *Service) ExportLinks(ctx context.Context, actor account.Actor, filter LinkFilter, format sheet.Format, out io.Writer) error {
	if err := actor.Require(account.Members); err != nil {
		return err
	}
	directory, err := s.links.Directory(ctx)
	if err != nil {
		return err
	}
	domain, err := directory.Usable(actor.Workspace, filter.Domain)
	if err != nil {
		return err
	}
	laterCells, err := s.laterCells(ctx, actor)
	if err != nil {
		return err
	}
	if filter.Folder != nil {
		// An empty file would hide a wrong id.
		if err := s.links.CheckFolder(ctx, actor, filter.Folder); err != nil {
			return err
		}
	}
	w, err := sheet.NewWriter(out, format, slices.Concat(linkColumns, laterFields))
	if err != nil {
		return err
	}
	defer w.Close()
	err = s.store.EachLink(ctx, actor.Workspace, func(l *link.Link) error {
		lacks := func(tag string) bool { return !slices.Contains(l.Tags, link.CleanTag(tag)) }
		if l.Shelf() == link.Bin || filter.Domain != "" && l.Domain != domain.ID || slices.ContainsFunc(filter.Tags, lacks) {
			return nil
		}
		if !l.VisibleTo(actor) || filter.Folder != nil && l.Folder != *filter.Folder {
			return nil
		}
		var limit any
		if l.MaxClicks > 0 {
			limit = l.MaxClicks
		}
		return w.Write(append([]any{
			directory.ShortURL(l.Address()), l.URL, directory.Host(l.Domain), l.Slug, l.Title, l.Tags, l.CreatedAt, l.Clicks, l.Archived, l.Custom,
			l.StartsAt, l.ExpiresAt, l.ExpiredURL, limit, l.PasswordHash != "", l.ForwardQuery, l.RedirectStatus, l.PassClickID,
			jsonCell(l.Rules), jsonCell(l.Variants), l.FormerDomain, l.TakenDown,
		}, laterCells(l)...)...)
	})
	if err != nil {
		return err
	}
	return w.Finish()
}

func jsonCell[T link.Rule | link.Variant](list []T) any {
	if len(list) == 0 {
		return nil
	}
	text, _ := json.Marshal(list) // The link store holds them as JSON already.
	return json.RawMessage(text)
}

// ExportClicks writes the clicks of a query, day by day from the oldest.
func (s *Service) ExportClicks(ctx context.Context, q clickstore.Query, format sheet.Format, out io.Writer) error {
	directory, err := s.links.Directory(ctx)
	if err != nil {
		return err
	}
	return (&Export{Service: s, which: conversion.Selection{View: q}, directory: directory}).writeClicks(ctx, format, out)
}

func (e *Export) writeClicks(ctx context.Context, format sheet.Format, out io.Writer) error {
	q := e.which.View
	if e.since == nil {
		if err := e.checkRoom(ctx, q, format); err != nil {
			return err
		}
	}
	columns := slices.Concat([]string{"id", "time", "domain", "slug", "visitor"}, attributeNames(), []string{"signs", "source"})
	if e.until != nil {
		columns = append(columns, "link_id", "key", "deleted")
	}
	w, err := sheet.NewTypedWriter(out, format, columns, map[string]sheet.Type{"time": sheet.Instant, "deleted": sheet.Boolean})
	if err != nil {
		return err
	}
	defer w.Close()
	file := &clickExport{store: e.store, directory: e.directory, writer: w, keyed: e.until != nil, addresses: map[int64]link.Address{}}
	add := func(c *clickstore.Click, left bool) error {
		if e.tooNew(c.Link) {
			return nil
		}
		if file.waiting = append(file.waiting, exportedClick{*c, left}); len(file.waiting) < clicksPerLookup {
			return nil
		}
		return file.flush(ctx)
	}
	if e.since == nil {
		err = e.clicks.EachClick(ctx, q, func(c *clickstore.Click) error { return add(c, false) })
	} else {
		err = e.clicks.EachChanged(ctx, q, e.since.Position, e.moved, add)
	}
	if err == nil {
		err = file.flush(ctx)
	}
	if err != nil {
		return err
	}
	return w.Finish()
}

// clickKey names a click for good. Its id alone does not, since imported clicks of two links may share one.
func clickKey(link int64, at time.Time, id uint64) string {
	return fmt.Sprintf("%d_%d_%016x", link, at.UnixMilli(), id)
}

type exportedClick struct {
	clickstore.Click
	// left is true if the click is no longer among those asked for.
	left bool
}

// checkRoom refuses at once what a workbook would refuse after a million rows.
func (s *Service) checkRoom(ctx context.Context, q clickstore.Query, format sheet.Format) error {
	if format != sheet.XLSX {
		return nil
	}
	totals, err := s.clicks.Totals(ctx, q)
	if err != nil {
		return err
	}
	return format.Holds(map[clickstore.Traffic]int64{clickstore.Human: totals.Clicks, clickstore.Bots: totals.Bots, clickstore.All: totals.Clicks + totals.Bots}[q.Traffic])
}

// clickExport names each click's link by its address of today, which is how an import finds it.
type clickExport struct {
	store     Store
	directory *link.Directory
	writer    sheet.Writer
	keyed     bool
	waiting   []exportedClick
	addresses map[int64]link.Address
}

func (e *clickExport) flush(ctx context.Context) error {
	if err := e.lookUp(ctx); err != nil {
		return err
	}
	var cells []any
	for i := range e.waiting {
		c := &e.waiting[i].Click
		address := e.addresses[c.Link]
		if address.Slug == "" {
			continue // The link was purged, and its clicks are about to be erased.
		}
		visitor := ""
		if c.Visitor != 0 {
			visitor = hexID(visitorPrefix, c.Visitor)
		}
		cells = append(cells[:0], hexID(clickPrefix, c.ID), c.Time, e.directory.Host(address.Domain), address.Slug, visitor)
		for _, attribute := range clickstore.Attributes {
			cells = append(cells, *attribute.Of(c))
		}
		cells = append(cells, c.Signs.String(), c.Source())
		if e.keyed {
			cells = append(cells, strconv.FormatInt(c.Link, 10), clickKey(c.Link, c.Time, c.ID), e.waiting[i].left)
		}
		if err := e.writer.Write(cells...); err != nil {
			return err
		}
	}
	e.waiting = e.waiting[:0]
	return nil
}

func (e *clickExport) lookUp(ctx context.Context) error {
	if len(e.addresses) > maxNamedLinks {
		clear(e.addresses)
	}
	var unknown []int64
	for i := range e.waiting {
		id := e.waiting[i].Link
		if _, ok := e.addresses[id]; !ok {
			e.addresses[id], unknown = link.Address{}, append(unknown, id)
		}
	}
	links, err := e.store.LinksByID(ctx, unknown)
	for id, l := range links {
		e.addresses[id] = l.Address()
	}
	return err
}
