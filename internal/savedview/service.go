package savedview

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/stats"
)

const (
	maxViews      = 200
	maxNameLength = 100
)

// Store keeps the views. It answers a view that the workspace lacks with a NotFound fault.
type Store interface {
	// SaveView adds a view that has no ID, and replaces one that has. It does neither if allow, which is given the
	// workspace's other views, returns an error.
	SaveView(ctx context.Context, v *View, allow func(others []View) error) error
	View(ctx context.Context, workspace, id int64) (View, error)
	Views(ctx context.Context, workspace int64) ([]View, error)
	DeleteView(ctx context.Context, workspace, id int64) error
}

// Service lets members read the views of their workspace, and editors change them.
type Service struct {
	Store Store
	Stats *stats.Service
}

// List returns the workspace's views by name.
func (s *Service) List(ctx context.Context, actor account.Actor) ([]View, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	views, err := s.Store.Views(ctx, actor.Workspace)
	if err != nil {
		return nil, err
	}
	views = slices.DeleteFunc(views, func(v View) bool {
		hidden, failure := s.hidden(ctx, actor, v)
		err = cmp.Or(err, failure)
		return hidden || failure != nil
	})
	slices.SortFunc(views, func(a, b View) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return views, err
}

// Get returns one of the workspace's views.
func (s *Service) Get(ctx context.Context, actor account.Actor, id int64) (View, error) {
	if err := actor.Require(account.Members); err != nil {
		return View{}, err
	}
	v, err := s.Store.View(ctx, actor.Workspace, id)
	if err != nil {
		return View{}, err
	}
	if hidden, err := s.hidden(ctx, actor, v); err != nil || hidden {
		return View{}, cmp.Or[error](err, fault.Missing("saved view"))
	}
	return v, nil
}

// Hidden implements account.Views. It reads nothing for an actor who sees every folder.
func (s *Service) Hidden(ctx context.Context, actor account.Actor, id int64) (bool, error) {
	if len(actor.Hidden) == 0 {
		return false, nil
	}
	v, err := s.Store.View(ctx, actor.Workspace, id)
	if err != nil {
		return false, err
	}
	return s.hidden(ctx, actor, v)
}

// hidden reports whether a view is of a link or a folder that the actor does not see.
func (s *Service) hidden(ctx context.Context, actor account.Actor, v View) (bool, error) {
	return s.Stats.NameHidden(ctx, actor, slices.Concat(v.Filters, v.Versus))
}

// Create saves a new view.
func (s *Service) Create(ctx context.Context, actor account.Actor, name string, d Definition) (View, error) {
	if err := actor.MayEdit(); err != nil {
		return View{}, err
	}
	return s.save(ctx, actor, View{Workspace: actor.Workspace, Name: name, Definition: d, CreatedBy: actor.Name})
}

// Replace gives a view another name and definition. It keeps its id, so whatever is built on it follows.
func (s *Service) Replace(ctx context.Context, actor account.Actor, id int64, name string, d Definition) (View, error) {
	if err := actor.MayEdit(); err != nil {
		return View{}, err
	}
	v, err := s.Get(ctx, actor, id)
	if err != nil {
		return View{}, err
	}
	v.Name, v.Definition = name, d
	return s.save(ctx, actor, v)
}

// Delete removes a view, and its shared and scheduled reports.
func (s *Service) Delete(ctx context.Context, actor account.Actor, id int64) error {
	if err := actor.MayEdit(); err != nil {
		return err
	}
	if _, err := s.Get(ctx, actor, id); err != nil {
		return err
	}
	return s.Store.DeleteView(ctx, actor.Workspace, id)
}

// Request returns the question that a view asks at a time. All time starts on the first day that has a click.
func (s *Service) Request(ctx context.Context, actor account.Actor, d Definition, at time.Time) (stats.Request, error) {
	req, err := d.Request(actor, at)
	if err != nil || d.Range != AllTime {
		return req, err
	}
	first, err := s.Stats.FirstDay(ctx, stats.Request{Actor: actor, To: req.To, Zone: req.Zone, Traffic: clickstore.All, Filters: req.Filters})
	req.From = req.To
	if !first.IsZero() {
		req.From = first.Format(time.DateOnly)
	}
	return req, err
}

func (s *Service) save(ctx context.Context, actor account.Actor, v View) (View, error) {
	v.Name = strings.TrimSpace(v.Name)
	if v.Name == "" || utf8.RuneCountInString(v.Name) > maxNameLength || strings.ContainsFunc(v.Name, unicode.IsControl) {
		return View{}, fault.BadField("name", "The name must be one line of 1 to %d characters.", maxNameLength)
	}
	v.UpdatedAt = time.Now().UTC().Truncate(time.Millisecond)
	v.CreatedAt = cmp.Or(v.CreatedAt, v.UpdatedAt)
	if err := s.complete(ctx, actor, &v.Definition, v.UpdatedAt); err != nil {
		return View{}, err
	}
	err := s.Store.SaveView(ctx, &v, func(others []View) error {
		if slices.ContainsFunc(others, func(other View) bool { return strings.EqualFold(other.Name, v.Name) }) {
			taken := fault.New(fault.Conflict, "view_name_taken", "Another saved view has this name.")
			taken.Field = "name"
			return taken
		}
		if len(others) >= maxViews {
			return fault.New(fault.Conflict, "too_many_views", "A workspace may have at most %d saved views. Delete one first.", maxViews)
		}
		return nil
	})
	return v, err
}

// complete fills in a definition's defaults, and refuses one that the statistics would refuse.
func (s *Service) complete(ctx context.Context, actor account.Actor, d *Definition, now time.Time) error {
	switch fixed := d.From != "" || d.To != ""; {
	case fixed && (d.Range != "" || d.From == "" || d.To == ""):
		return fault.BadField("range", "Give either range, or both from and to.")
	case !fixed:
		d.Range = cmp.Or(d.Range, "30d")
	}
	if d.CompareFrom != "" {
		d.Compare = cmp.Or(d.Compare, stats.ChosenRange)
	}
	d.Zone, d.Traffic, d.Metric = cmp.Or(d.Zone, "UTC"), cmp.Or(d.Traffic, clickstore.Human), cmp.Or(d.Metric, clickstore.ByClicks)
	if d.ByChange && d.Compare == "" && len(d.Versus) == 0 {
		return fault.BadField("compare", "A ranking by change needs a comparison: add compare or versus.")
	}
	for _, f := range slices.Concat(d.Filters, d.Versus) {
		// It would match nothing here, and everything once the view is written as a query string.
		if len(f.Values) == 0 {
			return fault.BadField("filters", "The filter on %.60q has no value.", f.Dimension)
		}
	}
	req, err := s.Request(ctx, actor, *d, now)
	if err == nil {
		_, err = s.Stats.Resolve(ctx, req)
	}
	if err == nil {
		d.Filters, err = s.Stats.WithLinkIDs(ctx, actor, d.Filters)
	}
	if err == nil {
		d.Versus, err = s.Stats.WithLinkIDs(ctx, actor, d.Versus)
	}
	return err
}
