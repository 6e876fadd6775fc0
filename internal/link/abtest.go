package link

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Test is one A/B test: the time in which a link shared its visitors among the same names and URLs. A change of their
// weights or their order belongs to the test, and any other change of the variants ends it.
type Test struct {
	// Number counts a link's tests from 1.
	Number    int
	StartedAt time.Time
	// EndedAt is zero while the test runs.
	EndedAt time.Time
	// Variants have the weights that they had last.
	Variants []Variant
	// Picked names the variant that everyone was then sent to, if the test ended that way.
	Picked string
}

// Running reports whether the link still has the test's variants.
func (t Test) Running() bool { return t.EndedAt.IsZero() }

// Has reports whether the test has a variant with the same name and URL.
func (t Test) Has(v Variant) bool {
	return slices.ContainsFunc(t.Variants, func(own Variant) bool { return own.Name == v.Name && own.URL == v.URL })
}

func (t Test) goesOnWith(variants []Variant) bool {
	return t.Running() && len(variants) == len(t.Variants) && !slices.ContainsFunc(variants, func(v Variant) bool { return !t.Has(v) })
}

// VariantLog reads the entries of a link's history that made it or changed its variants, oldest first.
type VariantLog interface {
	VariantHistory(ctx context.Context, link int64) ([]Entry, error)
}

// Tests returns the link's tests, oldest first. They are read from its history, which every change writes in its own
// transaction, so no way of changing a link can leave them out of step.
func (l *Link) Tests(ctx context.Context, log VariantLog) ([]Test, error) {
	entries, err := log.VariantHistory(ctx, l.ID)
	if err != nil {
		return nil, err
	}
	var tests []Test
	began, edited := l.CreatedAt, false
	for _, entry := range entries {
		// An imported link's earlier clicks may be from any of the tests that it had elsewhere. The demo's are from this one.
		if entry.Action == Imported && !l.Sample {
			began = entry.At
		}
		change := entry.edit("variants")
		if change.Field == "" {
			continue
		}
		var from, to []Variant
		for text, list := range map[string]*[]Variant{change.From: &from, change.To: &to} {
			if err := json.Unmarshal([]byte(text), list); err != nil && text != "" {
				return nil, fmt.Errorf("read the history of link %d: %w", l.ID, err)
			}
		}
		if !edited {
			tests, edited = changeVariants(tests, from, began, ""), true
		}
		tests = changeVariants(tests, to, entry.At, entry.edit("winner").To)
	}
	if !edited {
		tests = changeVariants(tests, l.Variants, began, "")
	}
	return tests, nil
}

// changeVariants returns the tests as they are once a link has been given these variants, or none.
func changeVariants(tests []Test, variants []Variant, at time.Time, picked string) []Test {
	if len(tests) > 0 {
		last := &tests[len(tests)-1]
		// Two servers' clocks may differ, and tests must not overlap.
		at = slices.MaxFunc([]time.Time{at, last.StartedAt, last.EndedAt}, time.Time.Compare)
		if last.goesOnWith(variants) {
			last.Variants = variants
			return tests
		}
		if last.Running() {
			last.EndedAt, last.Picked = at, picked
		}
	}
	if len(variants) == 0 {
		return tests
	}
	return append(tests, Test{Number: len(tests) + 1, StartedAt: at, Variants: variants})
}

// edit returns the entry's change of a field, or the zero Edit.
func (e Entry) edit(field string) Edit {
	if i := slices.IndexFunc(e.Edits, func(edit Edit) bool { return edit.Field == field }); i >= 0 {
		return e.Edits[i]
	}
	return Edit{}
}

// PickWinner ends an A/B test, and sends everyone to one of its variants. With a number other than 0 it ends only that
// test, so that a page which shows an earlier one cannot decide a later one.
func (s *Service) PickWinner(ctx context.Context, actor account.Actor, id int64, variant string, number int) (Link, error) {
	var tests []Test
	if number != 0 {
		l, err := s.Get(ctx, actor, id)
		if err != nil {
			return Link{}, err
		}
		if tests, err = l.Tests(ctx, s.store); err != nil {
			return Link{}, err
		}
	}
	return one(s.edit(ctx, actor, []int64{id}, func(l *Link, _ Policy) error {
		if number != 0 && !slices.ContainsFunc(tests, func(t Test) bool { return t.Number == number && t.goesOnWith(l.Variants) }) {
			return fault.New(fault.Conflict, "test_ended", "Test %d is not running on this link, so nothing was changed.", number)
		}
		i := slices.IndexFunc(l.Variants, func(v Variant) bool { return v.Name == variant })
		if i < 0 {
			return fault.BadField("variant", "The link has no variant named %.60q.", variant)
		}
		l.URL, l.Variants = l.inherit(l.Variants[i].URL), nil
		return nil
	}, Edit{Field: "winner", To: variant}))
}
