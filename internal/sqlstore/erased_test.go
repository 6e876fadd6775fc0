package sqlstore

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

func TestAPurgedLinkIsHiddenUntilUpkeepHasErasedIt(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Scrambled), t.Context()
		f.ok(s.write(ctx).Create([]purgedRow{{1, millis(f.now)}, {2, millis(f.now.Add(time.Hour))}}).Error)
		for _, step := range []struct {
			erasedBefore time.Duration
			hidden       int
		}{{0, 2}, {time.Minute, 1}, {0, 1}, {2 * time.Hour, 0}} {
			f.ok(s.MarkErased(ctx, f.now.Add(step.erasedBefore)))
			hidden, err := s.Unerased(ctx)
			f.ok(err)
			f.equal("hidden after "+step.erasedBefore.String(), len(hidden), step.hidden)
		}
	})
}
