package transfer

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// linksPerCount is how many links are held in memory, and counted by one query.
const linksPerCount = 5000

var whoClickedColumns = []string{"short_url", "slug", "title", "url", "clicks", "first_click", "last_click", "scanner_clicks", "other_bot_clicks", "external_id", "metadata"}

// recipient is a link of a mailing.
type recipient struct {
	id                         int64
	shortURL, slug, title, url string
	externalID                 string
	metadata                   any
}

// ExportWhoClicked writes a row for each link of a tag that is not deleted, clicked or not, with its clicks in a query.
// Links that the query leaves out, as it does those of a hidden folder, have no row. Times are on the clocks of a zone.
func (s *Service) ExportWhoClicked(ctx context.Context, q clickstore.Query, tag string, zone *time.Location, format sheet.Format, out io.Writer) error {
	directory, err := s.links.Directory(ctx)
	if err != nil {
		return err
	}
	w, err := sheet.NewWriter(out, format, whoClickedColumns)
	if err != nil {
		return err
	}
	defer w.Close()
	excluded := map[int64]bool{}
	for _, set := range q.Links {
		for _, id := range set.IDs {
			if set.Exclude {
				excluded[id] = true
			}
		}
	}
	var waiting []recipient
	tag = link.CleanTag(tag)
	err = s.store.EachLink(ctx, q.Workspace, func(l *link.Link) error {
		if l.Shelf() == link.Bin || excluded[l.ID] || !slices.Contains(l.Tags, tag) {
			return nil
		}
		if len(waiting) == linksPerCount {
			if err := s.writeRecipients(ctx, w, q, zone, waiting); err != nil {
				return err
			}
			waiting = waiting[:0]
		}
		waiting = append(waiting, recipient{l.ID, directory.ShortURL(l.Address()), l.Slug, l.Title, l.URL, l.ExternalID, metadataCell(l.Metadata)})
		return nil
	})
	if err != nil {
		return err
	}
	if len(waiting) == 0 {
		// An empty file would hide a misspelt tag.
		return fault.BadField("tag", "No link has the tag %.60q.", tag)
	}
	if err := s.writeRecipients(ctx, w, q, zone, waiting); err != nil {
		return err
	}
	return w.Finish()
}

func (s *Service) writeRecipients(ctx context.Context, w sheet.Writer, q clickstore.Query, zone *time.Location, recipients []recipient) error {
	var set clickstore.LinkSet
	for _, r := range recipients {
		set.IDs = append(set.IDs, r.id)
	}
	q.Links = append(slices.Clip(q.Links), set)
	activities, err := s.clicks.ActivityByLink(ctx, q)
	if err != nil {
		return err
	}
	for _, r := range recipients {
		a := activities[r.id]
		if err := w.Write(r.shortURL, r.slug, r.title, r.url, a.People, a.First.In(zone), a.Last.In(zone), a.Scanners, a.OtherBots, r.externalID, r.metadata); err != nil {
			return err
		}
	}
	return nil
}
