package statistics

import (
	"context"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/stats"
)

type clicksInput struct {
	Params
	Cursor string `query:"cursor" maxLength:"100"`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
}

// ListedClick is a single click.
type ListedClick struct {
	ID         string            `json:"id"`
	Time       time.Time         `json:"time"`
	Link       string            `json:"link"`
	ShortURL   string            `json:"short_url"`
	Title      string            `json:"title"`
	Imported   bool              `json:"imported"`
	Dimensions map[string]string `json:"dimensions" doc:"The click's value in each dimension where it is known, such as country. A bot has bot and bot_reason."`
}

func (h routes) clicks(ctx context.Context, req stats.Request, in *clicksInput) (rest.List[ListedClick], error) {
	page, err := h.service.Clicks(ctx, req, in.Cursor, in.Limit)
	return rest.ListOf(page.Clicks, page.Next, func(c stats.Listed) ListedClick {
		item := ListedClick{
			ID: strconv.FormatUint(c.ID, 10), Time: c.Time, Link: rest.ID(c.Link), ShortURL: c.ShortURL, Title: c.Title,
			Imported: c.Imported, Dimensions: map[string]string{},
		}
		for _, attribute := range clickstore.Attributes {
			if value := *attribute.Of(&c.Click); value != "" {
				item.Dimensions[string(attribute.Name)] = value
			}
		}
		if source := c.Source(); source != "" {
			item.Dimensions[string(clickstore.BySource)] = source
		}
		return item
	}).Body, err
}
