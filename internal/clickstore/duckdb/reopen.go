//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	duck "github.com/duckdb/duckdb-go/v2"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

const reopenEvery = time.Second

// reopener is an engine that outlives its database. After a failed checkpoint, as on a full disk, DuckDB refuses every
// statement until the file is opened again.
type reopener struct {
	open func(context.Context) (*engine, error)

	mu sync.Mutex
	// current is nil while the file is closed. It is closed only once it has no users.
	current *engine
	users   int
	// failure is why there is no working database.
	failure error
	triedAt time.Time
	closed  bool
}

func (r *reopener) acquire(ctx context.Context) (*engine, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current == nil && !r.closed && time.Since(r.triedAt) >= reopenEvery {
		// A caller that gives up must not undo the work for all the others.
		r.current, r.failure = r.open(context.WithoutCancel(ctx))
		r.triedAt = time.Now()
	}
	if r.failure != nil {
		return nil, fmt.Errorf("%w (%w)", fault.New(fault.Unavailable, "click_store_unavailable",
			"The click store cannot be used for now. Links work, and new clicks wait. The server's log says what to do."), r.failure)
	}
	r.users++
	return r.current, nil
}

// use runs work on the open database, and gives that up if work has left it unusable.
func (r *reopener) use(ctx context.Context, work func(*engine) error) (err error) {
	e, err := r.acquire(ctx)
	if err != nil {
		return err
	}
	defer func() {
		_, fromDuckDB := errors.AsType[*duck.Error](err)
		broken := fromDuckDB && !e.works()
		r.mu.Lock()
		defer r.mu.Unlock()
		if broken && r.failure == nil {
			r.failure = err
		}
		if r.users--; r.users == 0 && r.failure != nil {
			_ = e.Close() // The log beside the file has all that was committed.
			r.current = nil
		}
	}()
	return work(e)
}

func (e *engine) works() bool {
	_, err := e.db.ExecContext(context.Background(), "SELECT count(*) FROM migrations")
	return err == nil
}

func (r *reopener) Query(ctx context.Context, query string, tables []clickstore.Table, each func(clickstore.Row) error) error {
	return r.use(ctx, func(e *engine) error { return e.Query(ctx, query, tables, each) })
}

func (r *reopener) Exec(ctx context.Context, statement string) error {
	return r.use(ctx, func(e *engine) error { return e.Exec(ctx, statement) })
}

func (r *reopener) InsertClicks(ctx context.Context, clicks []*clickstore.Click) error {
	return r.use(ctx, func(e *engine) error { return e.InsertClicks(ctx, clicks) })
}

func (r *reopener) ReviseClicks(ctx context.Context, clicks []*clickstore.Click) error {
	return r.use(ctx, func(e *engine) error { return e.ReviseClicks(ctx, clicks) })
}

func (r *reopener) InsertConversions(ctx context.Context, conversions []*clickstore.Conversion) error {
	return r.use(ctx, func(e *engine) error { return e.InsertConversions(ctx, conversions) })
}

func (r *reopener) Delete(ctx context.Context, tables []string, where string, days []clickstore.Day) error {
	return r.use(ctx, func(e *engine) error { return e.Delete(ctx, tables, where, days) })
}

func (r *reopener) Arrivals(ctx context.Context, day clickstore.Day, since int64) (arrivals clickstore.Arrivals, err error) {
	err = r.use(ctx, func(e *engine) (err error) {
		arrivals, err = e.Arrivals(ctx, day, since)
		return err
	})
	return arrivals, err
}

func (r *reopener) Frequent(ctx context.Context, q clickstore.Query, rows int64, times int) (visitors []uint64, err error) {
	err = r.use(ctx, func(e *engine) (err error) {
		visitors, err = e.Frequent(ctx, q, rows, times)
		return err
	})
	return visitors, err
}

func (r *reopener) Bytes(ctx context.Context) (bytes int64, err error) {
	err = r.use(ctx, func(e *engine) (err error) {
		bytes, err = e.Bytes(ctx)
		return err
	})
	return bytes, err
}

func (r *reopener) forget(ctx context.Context) error {
	return r.use(ctx, func(e *engine) error { return e.forget(ctx) })
}

func (r *reopener) Close() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil {
		err = r.current.Close()
	}
	r.current, r.failure, r.closed = nil, errors.New("the click store is closed"), true
	return err
}
