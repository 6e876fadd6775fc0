package domains

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/internal/certs"
	"github.com/hoptrail/hoptrail/internal/dnscheck"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	checksAtOnce = 16
	// A removed domain keeps its certificate this long after it expires, in case the domain comes back.
	forgetAfter = 30 * 24 * time.Hour
)

// LinksJob looks after the DNS and the certificates of the default domain and the registered ones.
func (s *Service) LinksJob(keeper *certs.Keeper) jobs.Job {
	var forgotAt, restUntil time.Time
	var outcome error
	return jobs.Job{Name: "certificates", Every: time.Second, Run: func(ctx context.Context, now time.Time) error {
		if now.Before(restUntil) {
			return outcome
		}
		all, err := s.Store.Domains(ctx)
		if err != nil {
			return err
		}
		// A run reads every domain's rows, so with thousands of them it comes less often.
		restUntil = now.Add(time.Duration(len(all)) * time.Millisecond)
		if now.Sub(forgotAt) > 24*time.Hour {
			if err := s.Store.ForgetHosts(ctx, now.Add(-forgetAfter)); err != nil {
				return err
			}
			forgotAt = now
		}
		// A registered domain may have become the base URL's or the dashboard's host since, and no host is ordered twice.
		base := s.hostOf(link.Domain{ID: link.DefaultDomain})
		outcome = s.upkeep(ctx, keeper, now, slices.DeleteFunc(all, func(d link.Domain) bool {
			return d.Removed || d.ID != link.DefaultDomain && (d.Host == base || d.Host == s.Dashboard)
		}))
		return outcome
	}}
}

// DashboardJob does the same for the dashboard's host, which in a cluster only the API's processes need to know.
func (s *Service) DashboardJob(keeper *certs.Keeper) jobs.Job {
	return jobs.Job{Name: "dashboard_certificate", Every: time.Second, Run: func(ctx context.Context, now time.Time) error {
		return s.upkeep(ctx, keeper, now, []link.Domain{{Host: s.Dashboard}})
	}}
}

func (s *Service) upkeep(ctx context.Context, keeper *certs.Keeper, now time.Time, kept []link.Domain) error {
	kept = slices.DeleteFunc(kept, func(d link.Domain) bool { return !certs.Orderable(s.hostOf(d)) })
	known, err := s.checks(ctx)
	if err != nil {
		return err
	}
	checks, due := make([]Check, len(kept)), []int{}
	for i, d := range kept {
		if checks[i] = known[s.hostOf(d)]; !checks[i].nextAt().After(now) {
			due = append(due, i)
		}
	}
	slices.SortStableFunc(due, func(a, b int) int { return checks[a].nextAt().Compare(checks[b].nextAt()) })
	var checking errgroup.Group
	for _, i := range due[:min(len(due), checksAtOnce)] {
		checking.Go(func() (err error) {
			if checks[i], err = s.check(ctx, kept[i], checks[i]); err != nil {
				return err
			}
			return s.Store.SaveDomainCheck(ctx, checks[i])
		})
	}
	if err := checking.Wait(); err != nil {
		return err
	}
	var wanted []certs.Wanted
	for i, c := range checks {
		if !c.CheckedAt.IsZero() {
			vital := kept[i].ID == link.DefaultDomain || c.Host == s.Dashboard
			wanted = append(wanted, certs.Wanted{Host: c.Host, DNSProblem: c.DNS.Problem, HopeAt: c.hopeAt(), Vital: vital})
		}
	}
	return keeper.Keep(ctx, wanted, time.Now())
}

// nextAt is when DNS is asked again: often while someone is likely to be working on it, and ever more seldom after.
func (c Check) nextAt() time.Time {
	age := c.CheckedAt.Sub(c.Since)
	if c.DNS.State == dnscheck.OK {
		return c.CheckedAt.Add(min(max(age/4, time.Minute), 6*time.Hour))
	}
	return c.CheckedAt.Add(min(max(age/20, 2*time.Second), 15*time.Minute))
}
