package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// What arrives while the page is timed. The conversions are of clicks from the last lateDays days.
const (
	clicksASecond      = 50
	conversionsASecond = 2
	lateDays           = 30
)

// analyticsSite is a sample with the views that are timed on it.
type analyticsSite struct {
	multiplied
	b *bench

	year, allMeasures, halfYear, halfYears, versus, link, tag, report, usedFilters, unseen analyticsPage
	// reportTag is the tag that the shared report follows.
	reportTag string
	// clickIDs are those of some clicks of the last days.
	clickIDs []string

	server *harness.Process
	// times holds the openings of each view, by its name.
	times map[string]openings
}

// withFilters returns the year for two countries, without desktops. More countries that no click has make it a new view.
func (s *analyticsSite) withFilters(name string, more ...string) analyticsPage {
	p := s.year
	countries := append([]string{"US", "DE"}, more...)
	p.name, p.filters = name, "&"+url.Values{"country": countries, "device.not": {"desktop"}}.Encode()
	p.Filters = []clickstore.Filter{{Dimension: "country", Values: countries}, {Dimension: "device", Values: []string{"desktop"}, Exclude: true}}
	return p
}

// prepare does at once what upkeep would have done over the year, and after the views were first used.
func (s *analyticsSite) prepare() error {
	links, err := sqlstore.OpenSQLite(s.b.ctx, filepath.Join(s.data, "links.sqlite"))
	if err != nil {
		return err
	}
	defer links.Close()
	return s.withStore(s.b, func(store *clickstore.Store) error {
		if err := s.rollUp(store); err != nil {
			return err
		}
		scopes, err := s.chooseViews(store, links)
		if err != nil {
			return err
		}
		return errors.Join(s.buildScopes(store, scopes), s.chooseClicks(store, links), store.NoteMerges(s.b.ctx))
	})
}

func (s *analyticsSite) rollUp(store *clickstore.Store) error {
	days, err := store.StaleDays(s.b.ctx)
	days = slices.DeleteFunc(days, func(day clickstore.StaleDay) bool { return day.Writing || time.Since(day.Start) < 24*time.Hour })
	for told := (time.Time{}); err == nil && len(days) > 0; {
		if time.Since(told) > time.Minute {
			told = time.Now()
			s.b.progress("rolling up %d days", len(days))
		}
		var taken int
		taken, err = store.Rebuild(s.b.ctx, days)
		days = days[taken:]
	}
	return err
}

// chooseViews finds the busiest links and the largest tags, and returns the queries whose scopes upkeep would roll up.
func (s *analyticsSite) chooseViews(store *clickstore.Store, links *sqlstore.Store) (scoped []clickstore.Query, err error) {
	if s.year, err = lastDays("no filter", 365); err != nil {
		return nil, err
	}
	if s.halfYear, err = lastDays("no filter, half a year", 182); err != nil {
		return nil, err
	}
	q := s.year.Query
	q.Traffic, q.Omit = clickstore.All, clickstore.Omitted{Visitors: true, Conversions: true}
	busiest, err := store.Breakdown(s.b.ctx, q, clickstore.Grouping{By: clickstore.ByLink, Limit: 5})
	if err != nil {
		return nil, err
	}
	taggings, err := links.Taggings(s.b.ctx, q.Workspace)
	if err != nil {
		return nil, err
	}
	// Every link has the tag "sample".
	taggings = slices.DeleteFunc(taggings, func(t clickstore.Tagged) bool { return t.Tag == "sample" })
	tags, err := store.Breakdown(s.b.ctx, q, clickstore.Grouping{By: clickstore.ByTag, Limit: 2, Tags: taggings})
	if err != nil {
		return nil, err
	}
	ofLinks := func(name, filters string, ids ...int64) analyticsPage {
		p := s.year
		p.name, p.filters, p.Links = name, filters, []clickstore.LinkSet{{IDs: ids}}
		return p
	}
	tagged := func(tag string) (ids []int64) {
		for _, t := range taggings {
			if t.Tag == tag {
				ids = append(ids, t.Link)
			}
		}
		return ids
	}
	for _, group := range slices.Backward(busiest) {
		id, err := strconv.ParseInt(group.Value, 10, 64)
		if err != nil {
			return nil, err
		}
		s.link = ofLinks("the busiest link", "&link="+decimal(id), id)
		scoped = append(scoped, s.link.Query)
	}
	s.tag = ofLinks("the largest tag", "&tag="+url.QueryEscape(tags[0].Value), tagged(tags[0].Value)...)
	s.report, s.reportTag = ofLinks("a shared report", "", tagged(tags[1].Value)...), tags[1].Value
	s.usedFilters = s.withFilters("two filters that were used before")
	s.allMeasures, s.halfYears, s.versus = s.year, s.halfYear, s.year
	s.allMeasures.name, s.allMeasures.allMeasures = "no filter, with every measure in every request", true
	s.halfYears.name, s.halfYears.comparison = "half a year, compared with the half before", "&compare=previous"
	s.versus.name, s.versus.comparison = "compared with a segment", "&versus=channel%3Demail"
	s.versus.versus = []clickstore.Filter{{Dimension: "channel", Values: []string{"email"}}}
	segment := s.year.Query
	segment.Filters = s.versus.versus
	return append(scoped, segment, s.report.Query, s.tag.Query, s.usedFilters.Query), nil
}

// buildScopes rolls up the scopes of some queries, and evicts those that an earlier run left.
func (s *analyticsSite) buildScopes(store *clickstore.Store, queries []clickstore.Query) error {
	uses, err := store.ScopeUses(s.b.ctx)
	if err != nil {
		return err
	}
	var left []int64
	for _, use := range uses {
		if !slices.ContainsFunc(queries, func(q clickstore.Query) bool { return clickstore.ScopeOf(q).Key() == use.Key }) {
			left = append(left, use.Key)
		}
	}
	if err := store.Evict(s.b.ctx, left); err != nil {
		return err
	}
	for i, q := range queries {
		s.b.progress("rolling up scope %d of %d", i+1, len(queries))
		q.From = time.Unix(0, 0)
		err := store.Viewed(s.b.ctx, q, true)
		for taken := 1; err == nil && taken > 0; {
			taken, err = store.BuildScope(s.b.ctx, clickstore.ScopeOf(q), q.From, 0)
		}
		if err != nil {
			return err
		}
	}
	outdated, err := store.Outdated(s.b.ctx)
	return errors.Join(err, store.Discard(s.b.ctx, outdated))
}

func (s *analyticsSite) chooseClicks(store *clickstore.Store, links *sqlstore.Store) error {
	secret, err := links.Secret(s.b.ctx, conversion.SecretName)
	for age := 1; err == nil && age <= lateDays; age++ {
		to := time.Now().AddDate(0, 0, -age)
		q := clickstore.Query{Workspace: account.FirstWorkspace, From: to.AddDate(0, 0, -1), To: to}
		var clicks []clickstore.Click
		clicks, err = store.Clicks(s.b.ctx, q, clickstore.Position{}, 20)
		for _, c := range clicks {
			s.clickIDs = append(s.clickIDs, conversion.Signer{Secret: secret}.Sign(&click.Event{Workspace: c.Workspace, Link: c.Link, Time: c.Time, ID: c.ID}))
		}
	}
	return err
}

// serve starts the sample's server, and shares the report unless an earlier run has.
func (s *analyticsSite) serve() (*harness.Process, error) {
	p, err := s.b.process("serve", "--data", s.data, "--clickhouse="+s.clickHouse)
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		return nil, err
	}
	type report struct{ URL, Tag string }
	var shared struct{ Items []report }
	if err := s.b.call(p.Client, http.MethodGet, "/reports", nil, &shared); err != nil {
		return nil, err
	}
	var ours report
	if at := slices.IndexFunc(shared.Items, func(r report) bool { return r.Tag == s.reportTag }); at >= 0 {
		ours = shared.Items[at]
	} else {
		err = s.b.call(p.Client, http.MethodPost, "/reports", harness.Object{"tag": s.reportTag}, &ours)
	}
	s.report.token = path.Base(ours.URL)
	return p, err
}

// keepBusy sends clicks and late conversions until it is stopped.
func (s *analyticsSite) keepBusy(c harness.Client) (stop func() error) {
	running, end := context.WithCancel(s.b.ctx)
	var senders sync.WaitGroup
	var failures [2]error
	every := func(perSecond time.Duration, failure *error, send func() error) {
		senders.Go(func() {
			for ticks := time.Tick(time.Second / perSecond); *failure == nil; *failure = send() {
				select {
				case <-running.Done():
					return
				case <-ticks:
				}
			}
		})
	}
	every(clicksASecond, &failures[0], func() error {
		visitor := fmt.Sprintf("10.%d.%d.%d", rand.IntN(256), rand.IntN(256), rand.IntN(256))
		reply, err := c.Do(s.b.ctx, http.MethodGet, c.LinksURL+"/hello", nil, "User-Agent", harness.Browser, "X-Forwarded-For", visitor)
		if err == nil && reply.Status/100 != 3 {
			err = fmt.Errorf("a link answers %s", reply.Answer())
		}
		return err
	})
	every(conversionsASecond, &failures[1], func() error {
		sale := harness.Object{"click_id": s.clickIDs[rand.IntN(len(s.clickIDs))], "name": "purchase", "amount": 20, "currency": "EUR"}
		return s.b.call(c, http.MethodPost, "/conversions", sale, nil)
	})
	return func() error {
		end()
		senders.Wait()
		return errors.Join(failures[:]...)
	}
}
