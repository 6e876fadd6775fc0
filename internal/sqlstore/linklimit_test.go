package sqlstore

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

// setLimit stops waiting for the count as soon as the edit is saved.
func (f *linkFixture) setLimit(id, limit int64) {
	f.t.Helper()
	ctx, cancel := context.WithCancel(f.t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() {
		_, err := f.Update(ctx, linkOwner, id, link.Fields{MaxClicks: &limit})
		done <- err
	}()
	for saved := false; !saved; time.Sleep(time.Millisecond) {
		l, err := f.Get(ctx, linkOwner, id)
		f.ok(err)
		saved = l.MaxClicks == limit
	}
	cancel()
	<-done
}

func TestANewLimitHasVisitorsWaitForTheEarlierClicks(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Scrambled), t.Context()
		r := linkTo("https://e.com/", "")
		r.Import = &link.Import{OpeningClicks: 100}
		id := f.create(r).Link.ID
		// The pause lasts however slow the test is.
		f.now = time.Now().Add(time.Hour)
		asOf := f.now
		counter := link.LimitCounter{
			Links: s,
			AsOf:  func(context.Context) (time.Time, error) { return asOf, nil },
			People: func(context.Context, link.Link, string, time.Time) (link.Tally, error) {
				return link.Tally{Live: 50, Imported: 80}, nil
			},
		}
		expectCounting := func(when string) {
			t.Helper()
			_, err := s.UseClick(ctx, id)
			f.equal("counting "+when, errors.Is(err, link.ErrCounting), true)
		}
		f.setLimit(id, 151)
		f.ok(counter.Run(ctx, f.now))
		expectCounting("while clicks are on their way")

		stale, err := f.Get(ctx, linkOwner, id)
		f.ok(err)
		f.setLimit(id, 0)
		granted, err := s.UseClick(ctx, id)
		f.ok(err)
		f.equal("a visit once the limit is removed", granted, true)
		f.now = f.now.Add(time.Minute)
		f.setLimit(id, 152)
		f.ok(s.SaveCount(ctx, stale, 0, true))
		expectCounting("after a count for the earlier limit has ended")

		asOf = f.now.Add(time.Minute)
		f.ok(counter.Run(ctx, f.now))
		// The 80 imported clicks are part of the opening 100, so 150 are used, and one more by the visit above.
		for _, want := range []bool{true, false} {
			granted, err := s.UseClick(ctx, id)
			f.ok(err)
			f.equal("a visit after the count", granted, want)
		}
	})
}

func TestALinkGoesOnWhileItsEarlierClicksAreHeldUpAndCountsThemLater(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		// The fixture's clock is long past, and so is the pause.
		f, ctx := newLinkFixture(t, s, shortcode.Scrambled), t.Context()
		id := f.create(linkTo("https://e.com/", "")).Link.ID
		asOf, arrived := f.now, int64(20)
		counter := link.LimitCounter{
			Links: s,
			AsOf:  func(context.Context) (time.Time, error) { return asOf, nil },
			People: func(context.Context, link.Link, string, time.Time) (link.Tally, error) {
				return link.Tally{Live: arrived}, nil
			},
		}
		visitAfter := func(wait time.Duration) []any {
			f.ok(counter.Run(ctx, f.now.Add(wait)))
			granted, err := s.UseClick(ctx, id)
			f.ok(err)
			l, err := f.Get(ctx, linkOwner, id)
			f.ok(err)
			return []any{granted, l.UsedClicks, l.Counting()}
		}
		f.setLimit(id, 53)
		f.equal("with 20 clicks arrived", visitAfter(0), []any{true, int64(21), true})
		arrived = 30
		f.equal("with 30", visitAfter(time.Minute), []any{true, int64(32), true})
		asOf, arrived = f.now.Add(time.Hour), 50
		f.equal("with all 50", visitAfter(time.Hour), []any{true, int64(53), false})
		f.equal("after the last click", visitAfter(time.Hour), []any{false, int64(53), false})
	})
}

func TestALateBalanceUsesUpALimitOnceWheneverItsLogWasImported(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Scrambled), t.Context()
		var people link.Tally
		counter := link.LimitCounter{
			Links:  s,
			AsOf:   func(context.Context) (time.Time, error) { return f.now.Add(time.Hour), nil },
			People: func(context.Context, link.Link, string, time.Time) (link.Tally, error) { return people, nil },
		}
		for slug, logged := range map[string]struct{ beforeLimit, inAll int64 }{"log-first": {30, 30}, "limit-first": {0, 30}, "no-log": {}} {
			r := linkTo("https://e.com/", slug)
			r.Import = &link.Import{}
			id := f.create(r).Link.ID
			people = link.Tally{Live: 3, Imported: logged.beforeLimit}
			f.setLimit(id, 100)
			f.ok(counter.Run(ctx, f.now))

			people.Imported = logged.inAll
			_, err := f.AddBalances(ctx, linkOwner, map[int64]link.Balance{id: {Opening: 42, Logged: logged.inAll}})
			f.ok(errors.Join(err, counter.Run(ctx, f.now)))
			l, err := f.Get(ctx, linkOwner, id)
			f.ok(err)
			// The log is part of the 42, and the three live clicks are not.
			f.equal(slug, []any{l.UsedClicks, l.Counting()}, []any{int64(45), false})
		}
	})
}

func TestAFormThatIsSentAgainMuchLaterIsANewVisit(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f := newLinkFixture(t, s, shortcode.Scrambled)
		id := f.create(link.Request{Fields: link.Fields{URL: new("e.com"), MaxClicks: new(int64(1))}}).Link.ID
		for _, step := range []struct {
			after time.Duration
			want  link.Admission
		}{
			{0, link.Admission{Admitted: true}},
			{link.RepeatWindow, link.Admission{Admitted: true, Repeat: true}},
			{link.RepeatWindow + time.Second, link.Admission{}},
		} {
			got, err := s.Admit(t.Context(), link.Unlock{Link: id, Form: "one", At: f.now.Add(step.after), Gate: link.Limited})
			f.ok(err)
			f.equal("the answer after "+step.after.String(), got, step.want)
		}
	})
}

func TestALinkStoredWithTwoRulesOfOneNameOpensAndCanBeEdited(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Scrambled), t.Context()
		id := f.create(linkTo("https://e.com/", "")).Link.ID
		const twins = `[{"name":"Rule 2","url":"https://e.com/de","countries":["DE"]},{"name":"Rule 2","url":"https://e.com/fr","countries":["FR"]}]`
		f.ok(s.write(ctx).Exec("UPDATE links SET rules = ? WHERE id = ?", twins, id).Error)
		names := func(l link.Link) []string { return convert(l.Rules, func(r link.Rule) string { return r.Name }) }

		l, err := f.Update(ctx, linkOwner, id, link.Fields{Title: new("Edited")})
		f.ok(err)
		f.equal("names after another field was edited", names(l), []string{"Rule 2", "Rule 2"})
		l, err = f.Update(ctx, linkOwner, id, link.Fields{Rules: &l.Rules})
		f.ok(err)
		f.equal("names after the rules were saved", names(l), []string{"Rule 2", "Rule 2 (2)"})
	})
}
