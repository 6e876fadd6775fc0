package demo

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/note"
	"github.com/hoptrail/hoptrail/internal/savedview"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// maker is in whose name the sample is made.
var maker = account.Actor{Workspace: account.FirstWorkspace, Role: account.Owner, Name: "Sample data"}

var views = []savedview.View{
	{Name: "Campaigns in China", Definition: savedview.Definition{Range: "90d", Zone: "Asia/Shanghai", Filters: only("country", "CN")}},
	{Name: "Newsletter, week on week", Definition: savedview.Definition{Range: "last_week", Filters: only(clickstore.ByTag, "newsletter"), Compare: stats.PreviousPeriod}},
	{Name: "Revenue from reviews", Definition: savedview.Definition{Range: "12m", Filters: only(clickstore.ByTag, "creators"), Metric: clickstore.ByRevenue}},
}

// notes say why the traffic rose, on the day on which the link with each slug started.
var notes = map[string]string{
	"anniversary-newsletter": "The anniversary sale opened",
	"rain-test":              "The rain test was shared on forums",
	"gear-week-newsletter":   "Gear week began",
}

func only(dimension clickstore.Dimension, value string) []clickstore.Filter {
	return []clickstore.Filter{{Dimension: dimension, Values: []string{value}}}
}

// addProgram makes the API key that is the creator of the personal links, and returns its actor's id. The sample has no
// users, so a key is the only creator that it can have. The secret is dropped, so nobody can use the key.
func addProgram(ctx context.Context, accounts *account.Service) (string, error) {
	key, _, err := accounts.CreateKey(ctx, maker, "Sample CRM", account.KeyRights{ReadOnly: true}, account.DefaultRateLimit)
	return key.Actor().ID(), err
}

// furnish adds what a team keeps beside its links: a UTM template, saved views and notes.
func furnish(ctx context.Context, config Config, placements []*placement) error {
	template := link.Template{Name: "Newsletter", UTM: link.UTM{Source: email.source, Medium: email.medium, Campaign: "journal"}}
	if _, err := config.Links.SaveTemplate(ctx, maker, template); err != nil {
		return fmt.Errorf("sample UTM template: %w", err)
	}
	for _, v := range views {
		if _, err := config.Views.Create(ctx, maker, v.Name, v.Definition); err != nil {
			return fmt.Errorf("sample view %q: %w", v.Name, err)
		}
	}
	for slug, text := range notes {
		if _, _, err := config.Notes.Add(ctx, maker, note.Note{Date: withSlug(placements, slug).start.Format(time.DateOnly), Text: text}); err != nil {
			return fmt.Errorf("sample note %q: %w", text, err)
		}
	}
	return nil
}

func withSlug(placements []*placement, slug string) *placement {
	return placements[slices.IndexFunc(placements, func(p *placement) bool { return p.slug == slug })]
}
