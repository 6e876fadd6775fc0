package stats

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Listed is a click with the name of its link.
type Listed struct {
	clickstore.Click
	ShortURL string
	Title    string
}

// Page is a part of the list of clicks. Next is empty on the last page.
type Page struct {
	Clicks []Listed
	Next   string
}

// Clicks lists a request's clicks, newest first and with times in its zone, from the cursor of the page before.
func (s *Service) Clicks(ctx context.Context, req Request, cursor string, limit int) (Page, error) {
	if err := req.Actor.Require(account.Members); err != nil {
		return Page{}, err
	}
	return answer(ctx, s, req, func(ctx context.Context, v *view) (page Page, err error) {
		after, err := parseCursor(cursor)
		if err != nil {
			return page, err
		}
		clicks, err := s.clicks.Clicks(ctx, v.query, after, limit+1)
		if err != nil {
			return page, err
		}
		if len(clicks) > limit {
			clicks, page.Next = clicks[:limit], cursorOf(&clicks[limit-1])
		}
		links := make([]Row, len(clicks))
		for i := range clicks {
			links[i].Value = decimal(clicks[i].Link)
		}
		err = s.label(ctx, v.query.Workspace, clickstore.ByLink, links)
		for i, c := range clicks {
			c.Time = c.Time.In(v.period.Zone)
			page.Clicks = append(page.Clicks, Listed{Click: c, ShortURL: links[i].Label, Title: links[i].Title})
		}
		return page, err
	})
}

// cursorFields are a position's time, link and id.
type cursorFields [3]uint64

func cursorOf(c *clickstore.Click) string {
	packed, _ := binary.Append(nil, binary.BigEndian, cursorFields{uint64(c.Time.UnixMilli()), uint64(c.Link), c.ID}) // Its size is fixed.
	return base64.RawURLEncoding.EncodeToString(packed)
}

func parseCursor(cursor string) (clickstore.Position, error) {
	if cursor == "" {
		return clickstore.Position{}, nil
	}
	var fields cursorFields
	packed, err := base64.RawURLEncoding.DecodeString(cursor)
	if err == nil {
		_, err = binary.Decode(packed, binary.BigEndian, &fields)
	}
	at := clickstore.Position{Time: time.UnixMilli(int64(fields[0])).UTC(), Link: int64(fields[1]), ID: fields[2]}
	if err != nil || at.Time.Year() < firstYear || at.Time.Year() > lastYear || at.Link < 0 {
		return clickstore.Position{}, fault.BadField("cursor", "cursor is not the next_cursor of a page of clicks.")
	}
	return at, nil
}
