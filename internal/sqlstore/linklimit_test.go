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

func TestANewLimitLetsNobodyThroughUntilTheEarlierClicksHaveArrived(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Scrambled), t.Context()
		r := linkTo("https://e.com/", "")
		r.Import = &link.Import{OpeningClicks: 100}
		id := f.create(r).Link.ID
		asOf := f.now
		counter := link.LimitCounter{
			Links: s,
			AsOf:  func(context.Context) (time.Time, error) { return asOf, nil },
			People: func(context.Context, link.Link, string) (link.Tally, error) {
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
		f.setLimit(id, 151)
		f.ok(s.EndCount(ctx, stale, 0))
		expectCounting("after a count for the earlier limit has ended")

		asOf = f.now.Add(time.Minute)
		f.ok(counter.Run(ctx, f.now))
		// The 80 imported clicks are part of the opening 100, so 150 are used.
		for _, want := range []bool{true, false} {
			granted, err := s.UseClick(ctx, id)
			f.ok(err)
			f.equal("a visit after the count", granted, want)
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
