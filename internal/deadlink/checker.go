package deadlink

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

const (
	// A turn takes up to turnLinks of a workspace's links, and begins no check after turnTime.
	turnLinks   = 1000
	turnTime    = 20 * time.Second
	hostsAtOnce = 8
	// searchRest bounds the share of time that goes into looking for due links among millions.
	searchRest = 50
	// witnesses is how many other hosts are asked whether our own network is up.
	witnesses = 5
)

// Store is the link store.
type Store interface {
	CheckedWorkspaces(ctx context.Context) ([]int64, error)
	// DueLinks returns the busiest of the links whose check is due. It may include some that are not link.Checkable.
	DueLinks(ctx context.Context, workspace int64, now time.Time, limit int) ([]link.Link, error)
	// AnsweringLinks returns one link for each of the hosts that answered last.
	AnsweringLinks(ctx context.Context, workspace int64, limit int) ([]link.Link, error)
	// EachLimitedLink visits the links with a click limit that were made or changed after a position, and returns the next.
	EachLimitedLink(ctx context.Context, after Position, visit func(*link.Link)) (Position, error)
	// UpdateChecks locks links, passes each with its check to change, and saves both with the events that it returns.
	// A link that breaks with no event gets no alert either. It does nothing once the workspace has turned checks off.
	UpdateChecks(ctx context.Context, workspace int64, ids []int64, now time.Time, change func(*link.Link, *Check) *outbox.Event) error
}

// Checker checks destinations.
type Checker struct {
	store     Store
	client    *fetch.Client
	directory func(context.Context) (*link.Directory, error)
	every     time.Duration
	patience  time.Duration
	hosts     hosts
	limited   limitedPages
	// searchAt holds when each workspace is next searched for due links.
	searchAt map[int64]time.Time
}

// NewChecker returns a checker that fetches each working destination once in every so long.
func NewChecker(store Store, client *fetch.Client, directory func(context.Context) (*link.Directory, error), every time.Duration) *Checker {
	return &Checker{
		store: store, client: client, directory: directory, every: every, patience: 10 * time.Second, searchAt: map[int64]time.Time{},
		hosts:   hosts{gap: min(time.Second, every/20), byName: map[string]*host{}},
		limited: limitedPages{store: store, kept: min(every, time.Hour)},
	}
}

// Job returns the work. While no workspace has turned checks on, a run is one small query.
func (c *Checker) Job() jobs.Job {
	return jobs.Job{Name: "destination_checks", Every: min(5*time.Second, c.every/4), Run: func(ctx context.Context, _ time.Time) error {
		workspaces, err := c.store.CheckedWorkspaces(ctx)
		for _, workspace := range workspaces {
			if time.Now().After(c.searchAt[workspace]) {
				err = errors.Join(err, c.turn(ctx, workspace))
			}
		}
		return err
	}}
}

// destination is a URL, the due links that share it, and once it is done what came of it.
type destination struct {
	url   string
	links []*link.Link
	probe
	done bool
}

func (c *Checker) turn(ctx context.Context, workspace int64) error {
	began := time.Now()
	links, err := c.store.DueLinks(ctx, workspace, began, turnLinks)
	c.searchAt[workspace] = began.Add(min(searchRest*time.Since(began), c.every/retriesPerCheck))
	if err != nil || len(links) == 0 {
		return err
	}
	ours, err := c.directory(ctx)
	if err != nil {
		return err
	}
	c.hosts.forgetIdle(began)
	lines := byHost(links, began)
	var checking errgroup.Group
	checking.SetLimit(hostsAtOnce)
	for _, line := range lines {
		checking.Go(func() (err error) {
			for _, d := range line {
				if time.Since(began) > turnTime {
					break
				}
				if d.probe, err = c.follow(ctx, ours, parse(nil, d.url)); err != nil {
					return err
				}
				d.done = true
			}
			return nil
		})
	}
	if err := checking.Wait(); err != nil {
		return err
	}
	done := slices.DeleteFunc(slices.Concat(lines...), func(d *destination) bool { return !d.done })
	if err := c.doubt(ctx, workspace, ours, done); err != nil {
		return err
	}
	return c.save(ctx, workspace, done)
}

// byHost returns a line of destinations for each host. Both the lines and their destinations keep the links' order.
// The links that may not be checked share the empty URL, which is never fetched.
func byHost(links []link.Link, now time.Time) (lines [][]*destination) {
	lineOf, byURL := map[string]int{}, map[string]*destination{}
	for i := range links {
		var url, name string
		if address := parse(nil, links[i].URL); address != nil && links[i].Checkable(now) {
			url, name = address.String(), hostOf(address)
		}
		if _, known := lineOf[name]; !known {
			lineOf[name], lines = len(lines), append(lines, nil)
		}
		if byURL[url] == nil {
			byURL[url] = &destination{url: url}
			lines[lineOf[name]] = append(lines[lineOf[name]], byURL[url])
		}
		byURL[url].links = append(byURL[url].links, &links[i])
	}
	return lines
}

// doubt takes back the failures that our own network may have caused. A destination that could not be reached has
// failed only if another host, asked afterwards, still answers. Where there is none to ask, only a refusal counts.
func (c *Checker) doubt(ctx context.Context, workspace int64, ours *link.Directory, checked []*destination) error {
	unreached := slices.DeleteFunc(slices.Clone(checked), func(d *destination) bool { return !d.unreached })
	if len(unreached) == 0 {
		return nil
	}
	links, err := c.store.AnsweringLinks(ctx, workspace, witnesses)
	if err != nil {
		return err
	}
	// A host that has answered in this turn is the likeliest to answer again.
	var urls, silent []string
	for _, d := range checked {
		if d.answered && !d.unreached && len(urls) < witnesses {
			urls = append(urls, d.url)
		}
	}
	for i := range links {
		if links[i].Checkable(time.Now()) {
			urls = append(urls, links[i].URL)
		}
	}
	var someUp, publicUp bool
	for _, url := range urls {
		p, err := c.follow(ctx, ours, parse(nil, url))
		if err != nil {
			return err
		}
		if p.unreached {
			silent = append(silent, hostAndPort(url))
		} else if p.answered {
			someUp, publicUp = true, !p.private
		}
		// An answer from a private network says nothing of the way to the internet.
		if publicUp || someUp && !slices.ContainsFunc(unreached, func(d *destination) bool { return !d.private }) {
			break
		}
	}
	for _, d := range unreached {
		alone := !slices.ContainsFunc(silent, func(host string) bool { return host != hostAndPort(d.url) })
		if counts := publicUp || someUp && d.private || alone && d.refused; !counts {
			d.finding = Unsure
		}
	}
	return nil
}

func hostAndPort(url string) string {
	if address := parse(nil, url); address != nil {
		return address.Host
	}
	return ""
}

func (c *Checker) save(ctx context.Context, workspace int64, checked []*destination) error {
	var ids []int64
	results := map[int64]Result{}
	for _, d := range checked {
		for _, l := range d.links {
			ids = append(ids, l.ID)
			results[l.ID] = Result{Link: l, Finding: d.finding, Cause: d.cause, Host: hostAndPort(d.url), Answered: d.answered, NotBefore: d.notBefore}
		}
	}
	now := time.Now().UTC().Truncate(time.Millisecond)
	return c.store.UpdateChecks(ctx, workspace, ids, now, func(l *link.Link, check *Check) *outbox.Event {
		return results[l.ID].apply(l, check, c.every, now)
	})
}
