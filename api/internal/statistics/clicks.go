package statistics

import (
	"context"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer"
)

type clicksInput struct {
	Params
	Cursor     string `query:"cursor" maxLength:"100"`
	Limit      int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
	EvidenceIn string `query:"evidence_in" default:"en" enum:"en,zh" doc:"The language of the evidence."`
}

// ListedClick is a single click.
type ListedClick struct {
	ID         string            `json:"id"`
	Time       time.Time         `json:"time"`
	Link       string            `json:"link"`
	ShortURL   string            `json:"short_url"`
	Title      string            `json:"title"`
	Visitor    *string           `json:"visitor" doc:"The same for one address and browser on one UTC day. Null if the click has no address."`
	Imported   bool              `json:"imported"`
	Dimensions map[string]string `json:"dimensions" doc:"The click's value in each dimension where it is known, such as country. A bot has bot and bot_reason."`
	Evidence   []Evidence        `json:"evidence" doc:"Why it counts as a person or as a bot."`
}

// Evidence is one thing that speaks for a click's verdict.
type Evidence struct {
	Code string `json:"code" doc:"The name of a sign or of a bot_reason, or else no_sign or one_weak_sign. More may be added."`
	Text string `json:"text"`
}

var evidenceLanguages = map[string]sign.Language{"en": sign.English, "zh": sign.Chinese}

func (h routes) clicks(ctx context.Context, req stats.Request, in *clicksInput) (rest.List[ListedClick], error) {
	page, err := h.service.Clicks(ctx, req, in.Cursor, in.Limit)
	return rest.ListOf(page.Clicks, page.Next, func(c stats.Listed) ListedClick {
		item := ListedClick{
			ID: strconv.FormatUint(c.ID, 10), Time: c.Time, Link: rest.ID(c.Link), ShortURL: c.ShortURL, Title: c.Title,
			Visitor: rest.OrNull(transfer.VisitorID(c.Visitor)), Imported: c.Imported, Dimensions: map[string]string{}, Evidence: []Evidence{},
		}
		for _, sentence := range c.Signs.Evidence(c.Bot, c.BotReason, evidenceLanguages[in.EvidenceIn]) {
			item.Evidence = append(item.Evidence, Evidence(sentence))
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
