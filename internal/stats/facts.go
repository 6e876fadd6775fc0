package stats

import (
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// maxFactConversions bounds the conversions that EachFact holds in memory for one side.
const maxFactConversions = 50_000

// ErrTooManyFacts says that a view is too large to be read click by click.
var ErrTooManyFacts = errors.New("too many conversions to read one by one")

// Fact is one click of a view or of its comparison.
type Fact struct {
	// Click is valid until the visit returns.
	*clickstore.Click
	Compared bool
	Host     string
	Tags     []string
	// Counts holds the click, and its conversions and revenue unless the request omits them.
	Counts clickstore.Counts
}

// EachFact visits the clicks on both sides of a request. For a small view that costs less than a few breakdowns. The
// facts have every dimension, so the caller must keep to DimensionsFor in what it shows.
func (s *Service) EachFact(ctx context.Context, req Request, visit func(Fact)) error {
	_, err := answer(ctx, s, req, func(ctx context.Context, v *view) (none struct{}, err error) {
		hosts, tags, err := s.hostsAndTags(ctx, v.query.Workspace)
		if err != nil {
			return none, err
		}
		for _, q := range []*clickstore.Query{&v.query, v.compared} {
			if q == nil || !q.From.Before(q.To) {
				continue
			}
			earned, err := s.earningsByClick(ctx, *q)
			if err != nil {
				return none, err
			}
			err = s.clicks.EachClick(ctx, *q, func(c *clickstore.Click) error {
				counts := earned[clickKey{c.Link, c.Time.UnixMilli(), c.ID}]
				counts.Clicks = 1
				visit(Fact{Click: c, Compared: q == v.compared, Host: hosts[c.Domain], Tags: tags[c.Link], Counts: counts})
				return nil
			})
			if err != nil {
				return none, err
			}
		}
		return none, nil
	})
	return err
}

func (s *Service) hostsAndTags(ctx context.Context, workspace int64) (map[int64]string, map[int64][]string, error) {
	hosts, tags := map[int64]string{}, map[int64][]string{}
	domains, err := s.links.DomainsEverUsed(ctx, workspace)
	if err != nil {
		return nil, nil, err
	}
	for _, d := range domains {
		hosts[d.ID] = s.base.HostOf(d)
	}
	taggings, err := s.links.Taggings(ctx, workspace)
	for _, tagged := range taggings {
		tags[tagged.Link] = append(tags[tagged.Link], tagged.Tag)
	}
	return hosts, tags, err
}

type clickKey struct {
	link, millis int64
	id           uint64
}

// earningsByClick adds up the conversions of each click that a query may select.
func (s *Service) earningsByClick(ctx context.Context, q clickstore.Query) (map[clickKey]clickstore.Counts, error) {
	earned := map[clickKey]clickstore.Counts{}
	if q.Omit.Conversions {
		return earned, nil
	}
	// A conversion is reported after its click, though by another machine's clock.
	conversions, err := s.clicks.ListConversions(ctx, clickstore.ConversionQuery{
		Workspace: q.Workspace, From: q.From.Add(-day), To: time.Now().Add(day), Links: q.Links, Events: q.Events,
	}, maxFactConversions+1)
	if len(conversions) > maxFactConversions {
		return nil, ErrTooManyFacts
	}
	for _, c := range conversions {
		key, one := clickKey{c.Link, c.ClickTime.UnixMilli(), c.ClickID}, clickstore.Counts{}
		if c.Amount >= 0 {
			one.Conversions = 1
		}
		if c.Currency != "" {
			one.Revenue = map[string]int64{c.Currency: c.Amount}
		}
		sum := earned[key]
		accumulate(&sum, one, 1)
		earned[key] = sum
	}
	return earned, err
}

// Label returns the name that a breakdown gives a value of one of the Dimensions. The value must be from the actor's
// own statistics.
func (s *Service) Label(ctx context.Context, req Request, by clickstore.Dimension, value string) (string, error) {
	if by == clickstore.ByDomain {
		return value, nil
	}
	rows := []Row{{Value: value}}
	err := s.label(ctx, req.Actor.Workspace, by, rows)
	return rows[0].Label, err
}
