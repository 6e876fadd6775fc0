package freshness

import (
	"cmp"
	"slices"
	"time"
)

const (
	// retireAfter is how long a stage may be silent before nothing waits for it any more.
	retireAfter = time.Hour
	// forgetAfter is when a report stops mattering, but for its losses. It is as long as Kafka keeps a click.
	forgetAfter = 7 * 24 * time.Hour
	// collectorListed is how long a silent collector is shown. Its work has passed to the others long before.
	collectorListed = time.Minute
)

// Report is what one run of a stage, from a start of its process to the end, last said of itself. It holds counts
// and not increments, so a report can be saved twice.
type Report struct {
	Stage
	Run string
	// Spool is the same for all runs on one data folder, and empty for a collector.
	Spool string
	// Ships is true for a spool that passes its clicks to Kafka instead of to the click store.
	Ships bool
	// Stopped is true once the run has ended in good order.
	Stopped   bool
	StartedAt time.Time
	Tally     Tally
	Warnings  []Warning
}

// retired reports whether the stage has nothing more to pass on, or is given up.
func (r Report) retired(now time.Time) bool {
	return (r.Stopped && r.Bytes == 0) || now.Sub(r.ReportedAt) > retireAfter
}

// current leaves out the runs that are forgotten, and those whose spool a later run has taken over.
func current(reports []Report, now time.Time) []Report {
	lastStart := map[string]time.Time{}
	for _, r := range reports {
		if r.Spool != "" && r.StartedAt.After(lastStart[r.Spool]) {
			lastStart[r.Spool] = r.StartedAt
		}
	}
	return slices.DeleteFunc(slices.Clone(reports), func(r Report) bool {
		return r.ReportedAt.Before(lastStart[r.Spool]) || now.Sub(r.ReportedAt) > forgetAfter
	})
}

// shipped returns a time before which every click has left its spool.
func shipped(reports []Report, now time.Time) time.Time {
	through := now
	for _, r := range current(reports, now) {
		if r.Role == RoleSpool && !r.retired(now) && r.Through.Before(through) {
			through = r.Through
		}
	}
	return through
}

// collected returns a time before which every click that went to Kafka is stored. Each collector speaks for the whole
// topic, so the best word counts, and no click is older than the first start.
func collected(reports []Report, now time.Time) time.Time {
	through := now
	for _, r := range reports {
		if r.StartedAt.Before(through) {
			through = r.StartedAt
		}
	}
	for _, r := range reports {
		if r.Role == RoleCollector && r.Through.After(through) {
			through = r.Through
		}
	}
	return through
}

func judge(reports []Report, now time.Time) Health {
	health := Health{AsOf: shipped(reports, now), Dropped: dropped(reports), Warnings: warnings(reports, now)}
	for _, r := range reports {
		health.SetAside += r.SetAside
	}
	stored := collected(reports, now)
	for _, r := range current(reports, now) {
		// What a retired spool shipped may still lie in Kafka.
		if r.Ships && stored.Before(r.Through) && stored.Before(health.AsOf) {
			health.AsOf = stored
		}
		if !r.retired(now) && (r.Role == RoleSpool || now.Sub(r.ReportedAt) <= collectorListed) {
			health.Stages = append(health.Stages, r.Stage)
		}
	}
	slices.SortFunc(health.Stages, func(a, b Stage) int { return cmp.Or(cmp.Compare(b.Role, a.Role), cmp.Compare(a.Name, b.Name)) })
	return health
}
