package link

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	maxSearchTerms = 20
	maxListedTags  = 10_000
)

// Order is how a list of links is sorted. Ties are broken by id, in the same direction.
type Order string

// The orders.
const (
	Newest       Order = "newest"
	Oldest       Order = "oldest"
	MostClicked  Order = "most_clicked"
	LeastClicked Order = "least_clicked"
)

// ByClicks reports whether the order is by clicks rather than by age.
func (o Order) ByClicks() bool { return o == MostClicked || o == LeastClicked }

// Ascending reports whether the least comes first.
func (o Order) Ascending() bool { return o == Oldest || o == LeastClicked }

// Me stands in a Listing for whoever asks.
const Me = "me"

// creatorPattern matches an account.Actor's ID.
var creatorPattern = regexp.MustCompile(`^(key-)?[1-9]\d*$`)

// Listing asks for a page of a workspace's links.
type Listing struct {
	Shelf Shelf
	Order Order
	// Search is words that a link's slug, title, tags or destination must all contain.
	Search string
	// Tags must all be on a link, and none of NotTags.
	Tags    []string
	NotTags []string
	Domain  string
	// Folder is nil for any, and points to 0 for the links in none.
	Folder *int64
	// ExternalID is nil for any.
	ExternalID *string
	// CreatedBy is an account.Actor's ID, or Me.
	CreatedBy string
	// Broken is nil for any.
	Broken *bool
	Cursor string
	Limit  int
}

// Query is a Listing as a Store takes it.
type Query struct {
	Workspace int64
	Shelf     Shelf
	Order     Order
	// Terms must all be in a link's SearchText.
	Terms   []string
	Tags    []string
	NotTags []string
	// Hidden are the folders whose links are left out.
	Hidden []int64
	Folder *int64
	// ExternalID and CreatedBy are empty for any.
	ExternalID string
	CreatedBy  string
	// Broken is nil for any.
	Broken *bool
	// Domain is 0 for any.
	Domain int64
	// After is nil for the first page.
	After *Position
	Limit int
}

// Position is a link's place in an order.
type Position struct {
	// Key is the link's clicks, or the time of its creation in Unix milliseconds.
	Key int64
	ID  int64
}

// Position returns a link's place in the order.
func (o Order) Position(l *Link) Position {
	if o.ByClicks() {
		return Position{Key: l.Clicks, ID: l.ID}
	}
	return Position{Key: l.CreatedAt.UnixMilli(), ID: l.ID}
}

// List returns a page of links, and the cursor of the next page if there is one.
func (s *Service) List(ctx context.Context, actor account.Actor, in Listing) ([]Link, string, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, "", err
	}
	q, err := s.query(ctx, actor, in)
	if err != nil {
		return nil, "", err
	}
	links, err := s.store.ListLinks(ctx, q)
	if err != nil || len(links) <= in.Limit {
		return links, "", err
	}
	last := q.Order.Position(&links[in.Limit-1])
	return links[:in.Limit], fmt.Sprintf("%d_%d", last.Key, last.ID), nil
}

// Count returns how many links a list has, over all of its pages.
func (s *Service) Count(ctx context.Context, actor account.Actor, in Listing) (Count, error) {
	if err := actor.Require(account.Members); err != nil {
		return Count{}, err
	}
	q, err := s.query(ctx, actor, in)
	if err != nil {
		return Count{}, err
	}
	return s.store.CountLinks(ctx, q)
}

// narrow checks a listing's filters on folders, ids and creators, and puts them into the query.
func (s *Service) narrow(ctx context.Context, actor account.Actor, in Listing, q *Query) (err error) {
	q.Hidden, q.Folder, q.CreatedBy = actor.Hidden, in.Folder, in.CreatedBy
	if in.CreatedBy == Me {
		q.CreatedBy = actor.ID()
	}
	if in.CreatedBy != "" && !creatorPattern.MatchString(q.CreatedBy) {
		return fault.BadField("created_by", "created_by must be me, a user's id, or key- and an API key's id, not %.60q.", in.CreatedBy)
	}
	if err := clean(&q.ExternalID, in.ExternalID, cleanExternalID); err != nil {
		return err
	}
	// A program that looks up a missing id must not take the first link of the whole list for its own.
	if in.ExternalID != nil && q.ExternalID == "" {
		return fault.BadField("external_id", "The external id to look for is empty.")
	}
	if q.NotTags, err = cleanTags(in.NotTags); err != nil {
		return err
	}
	return s.CheckFolder(ctx, actor, in.Folder)
}

func (s *Service) query(ctx context.Context, actor account.Actor, in Listing) (Query, error) {
	// One link more than the page shows whether another page follows.
	q := Query{Workspace: actor.Workspace, Shelf: in.Shelf, Order: in.Order, Broken: in.Broken, Limit: in.Limit + 1}
	directory, err := s.Directory(ctx)
	if err != nil {
		return q, err
	}
	if q.Tags, err = cleanTags(in.Tags); err != nil {
		return q, err
	}
	if err := s.narrow(ctx, actor, in, &q); err != nil {
		return q, err
	}
	if in.Domain != "" {
		domain, err := directory.Usable(actor.Workspace, in.Domain)
		if err != nil {
			return q, err
		}
		q.Domain = domain.ID
	}
	if in.Cursor != "" {
		q.After = &Position{}
		if _, err := fmt.Sscanf(in.Cursor, "%d_%d", &q.After.Key, &q.After.ID); err != nil {
			return q, fault.BadField("cursor", "The cursor is not one that an earlier page gave.")
		}
	}
	for term := range strings.FieldsSeq(strings.ToValidUTF8(in.Search, "")) {
		q.Terms = append(q.Terms, searchTerm(term, directory))
	}
	if len(q.Terms) > maxSearchTerms {
		return q, fault.BadField("search", "The search has %d words; the limit is %d.", len(q.Terms), maxSearchTerms)
	}
	return q, nil
}

// Tags returns the first 10,000 tags of the links that the actor sees, in order.
func (s *Service) Tags(ctx context.Context, actor account.Actor) ([]string, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	return s.store.Tags(ctx, TagQuery{Workspace: actor.Workspace, Hidden: actor.Hidden, Limit: maxListedTags})
}

// Totals counts the workspace's links that are not deleted, and their clicks.
func (s *Service) Totals(ctx context.Context, actor account.Actor) (links, clicks int64, err error) {
	if err := actor.Require(account.Members); err != nil {
		return 0, 0, err
	}
	return s.store.LinkTotals(ctx, actor.Workspace, actor.Hidden)
}
