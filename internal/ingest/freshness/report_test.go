package freshness

import (
	"testing"
	"time"
)

var now = time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC)

const day = 24 * time.Hour

// spool is a redirector that started two days ago, and had shipped everything but its last behind when it reported.
func spool(name string, reported, behind time.Duration, changes ...func(*Report)) Report {
	r := Report{Spool: name, Ships: true, StartedAt: now.Add(-2 * day)}
	r.Name, r.Role, r.ReportedAt, r.Through = name, RoleSpool, now.Add(-reported), now.Add(-reported-behind)
	r.Bytes = int64(behind.Seconds())
	for _, change := range changes {
		change(&r)
	}
	return r
}

func collector(behind time.Duration) Report {
	r := Report{StartedAt: now.Add(-2 * day)}
	r.Role, r.ReportedAt, r.Through = RoleCollector, now.Add(-behind), now.Add(-behind)
	return r
}

func stopped(r *Report)   { r.Stopped = true }
func direct(r *Report)    { r.Ships = false }
func restarted(r *Report) { r.StartedAt = now.Add(-5 * time.Second) }

func TestAsOfIsHeldBackByWhateverMayStillHoldAClick(t *testing.T) {
	const s, m = time.Second, time.Minute
	for name, c := range map[string]struct {
		reports []Report
		behind  time.Duration
	}{
		"nothing has ever run":             {nil, 0},
		"one idle machine":                 {[]Report{spool("a", 0, 0, direct)}, 0},
		"one machine that lags":            {[]Report{spool("a", 0, m, direct)}, m},
		"an idle cluster":                  {[]Report{spool("a", 0, 0), collector(s)}, s},
		"one spool cannot ship":            {[]Report{spool("a", 0, 0), spool("b", 0, m), collector(s)}, m},
		"every collector is down":          {[]Report{spool("a", 0, 0), collector(day)}, day},
		"one of two collectors is down":    {[]Report{spool("a", 0, 0), collector(day), collector(s)}, s},
		"no collector has ever run":        {[]Report{spool("a", 0, 0)}, 2 * day},
		"a redirector was killed":          {[]Report{spool("a", 10*m, 0), collector(s)}, 10 * m},
		"it came back":                     {[]Report{spool("a", 10*m, 0), spool("a", 0, 0, restarted), collector(s)}, s},
		"it never came back":               {[]Report{spool("a", 61*m, m), spool("b", 0, 0), collector(s)}, s},
		"a redirector drained and left":    {[]Report{spool("a", m, 0, stopped), spool("b", 0, 0), collector(s)}, s},
		"it left with clicks in its spool": {[]Report{spool("a", m, m, stopped), collector(s)}, 2 * m},
		"it left with clicks in Kafka":     {[]Report{spool("a", 120*m, 0, stopped), collector(day)}, day},
		"the machine no longer uses Kafka": {[]Report{spool("a", m, 0, stopped), collector(2 * m), spool("a", 0, 0, restarted, direct)}, 0},
	} {
		if got := now.Sub(judge(c.reports, now).AsOf); got != c.behind {
			t.Errorf("%s: as_of is %v behind, want %v", name, got, c.behind)
		}
	}
}

func TestLossesAddUpOverRestartsAndOnlyPresentStagesAreListed(t *testing.T) {
	lose := func(r *Report) { r.Dropped, r.SetAside = 5, 1 }
	health := judge([]Report{
		spool("a", 30*day, 0, lose), spool("a", time.Minute, 0, lose), spool("a", 0, 0, restarted, lose),
		spool("b", 0, 0, stopped), collector(time.Second), collector(10 * time.Minute),
	}, now)
	if health.Dropped != 15 || health.SetAside != 3 {
		t.Errorf("dropped %d and set aside %d, want 15 and 3", health.Dropped, health.SetAside)
	}
	if len(health.Stages) != 2 || health.Stages[0].Name != "a" || health.Stages[1].Role != RoleCollector {
		t.Errorf("stages: %+v", health.Stages)
	}
}
