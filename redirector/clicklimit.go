package redirector

import (
	"context"
	"errors"
	"strconv"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
)

// useClick takes one click from the link's limit, or else answers the visit. The store counts, so that the limit holds
// across redirectors.
func (r *Redirector) useClick(v *visit) bool {
	if r.turnAwayBot(v) {
		return false
	}
	l := v.entry.Special
	granted, err := onceCounted(r, l, func(ctx context.Context) (bool, error) { return r.config.Store.UseClick(ctx, l.ID) })
	switch {
	case err != nil:
		r.unavailable(v.request, err)
	case !granted:
		l.Exhausted.Store(true)
		r.serveExpired(v)
	}
	return granted && err == nil
}

// onceCounted asks the store for a click. If the link's limit is so new that its earlier clicks are still being
// counted, it waits for that and asks again. All of a link's visitors share one wait, so a crowd does not poll the store.
func onceCounted[T any](r *Redirector, l *resolve.Special, ask func(context.Context) (T, error)) (T, error) {
	try := func() (T, error) {
		ctx, cancel := context.WithTimeout(context.Background(), resolve.Patience)
		defer cancel()
		return ask(ctx)
	}
	answer, err := try()
	if !errors.Is(err, link.ErrCounting) {
		return answer, err
	}
	_, err, _ = r.counts.Do(strconv.FormatInt(l.ID, 10), func() (any, error) {
		return link.AwaitCount(context.Background(), func(ctx context.Context) (link.Link, error) { return r.links.Reread(ctx, l.Address()) })
	})
	if err != nil {
		return answer, err
	}
	return try()
}
