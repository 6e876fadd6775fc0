package clickstore

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"
)

// The table "scopes" is how the API tells upkeep, which may run in another process, which scopes are worth rolling up.

const (
	// noteEvery is how often a process records that a scope is still in use.
	noteEvery = 10 * time.Minute
	// mostNoted bounds the scopes that a process remembers having recorded.
	mostNoted = 10_000
	// MostScopeLinks is the most links of a scope that is rolled up, since their ids are written into each statement.
	MostScopeLinks = 100_000
)

// Buildable reports whether a scope has a filter, and is small enough to be rolled up.
func (s Scope) Buildable() bool {
	if len(s.Links) > 0 {
		return len(s.Links[0].IDs) <= MostScopeLinks
	}
	return len(s.Filters) > 0
}

// notedScopes remembers what Viewed last found, so that most calls cost nothing.
type notedScopes struct {
	mu    sync.Mutex
	byKey map[int64]note
}

type note struct {
	at       time.Time
	firstDay int64
	// recorded is false for a scope that was quick, and unknown to the store.
	recorded bool
}

// begin reports whether a use is news. If so it takes it as recorded, so that the other requests of a page pass.
func (n *notedScopes) begin(key, firstDay int64, slow bool) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	last := n.byKey[key]
	if time.Since(last.at) < noteEvery && ((last.recorded && last.firstDay <= firstDay) || (!last.recorded && !slow)) {
		return false
	}
	if n.byKey == nil || len(n.byKey) >= mostNoted {
		n.byKey = map[int64]note{}
	}
	n.byKey[key] = note{time.Now(), firstDay, true}
	return true
}

func (n *notedScopes) undo(key int64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.byKey[key] = note{at: time.Now()}
}

// Viewed records that someone looks at a query. If it was slow, upkeep then rolls up its scope from the query's first
// day on. A quick one keeps a scope that is already wanted from being evicted.
func (s *Store) Viewed(ctx context.Context, q Query, slow bool) error {
	scope, firstDay := ScopeOf(q), DayNumber(q.From)
	if !scope.Buildable() || firstDay >= DayNumber(time.Now())-1 {
		return nil
	}
	key := scope.Key()
	if !s.noted.begin(key, firstDay, slow) {
		return nil
	}
	var known int64
	sql := fmt.Sprintf("SELECT CAST(count(*) AS BIGINT) AS known FROM scopes WHERE workspace = %d AND scope = %d AND definition <> ''", q.Workspace, key)
	err := s.engine.Query(ctx, sql, nil, func(row Row) error { return row.Scan(&known) })
	if err == nil && (known > 0 || slow) {
		definition := "''"
		if known == 0 {
			definition = s.statement().text(string(scope.definition()))
		}
		err = s.engine.Exec(ctx, fmt.Sprintf("INSERT INTO scopes (workspace, scope, first_day, used_at, definition) VALUES (%d, %d, %d, %d, %s)",
			q.Workspace, key, firstDay, time.Now().UnixMilli(), definition))
	}
	if err != nil || (known == 0 && !slow) {
		s.noted.undo(key)
	}
	return err
}

// ScopeUse is how a scope has been used.
type ScopeUse struct {
	Workspace, Key int64
	// From is the start of the earliest day that was looked at, and Last the time of the latest use.
	From, Last time.Time
}

// ScopeUses returns the scopes that Viewed has recorded, the last used first.
func (s *Store) ScopeUses(ctx context.Context) ([]ScopeUse, error) {
	const sql = "SELECT workspace, scope, min(first_day) AS since, max(used_at) AS last_use FROM scopes GROUP BY workspace, scope ORDER BY last_use DESC, scope"
	var uses []ScopeUse
	err := s.engine.Query(ctx, sql, nil, func(row Row) error {
		var use ScopeUse
		var firstDay, usedAt int64
		err := row.Scan(&use.Workspace, &use.Key, &firstDay, &usedAt)
		use.From, use.Last = dayStart(firstDay), time.UnixMilli(usedAt)
		uses = append(uses, use)
		return err
	})
	return uses, err
}

// UsedScope returns the scope of a use. It is not found if it was evicted just as it was used.
func (s *Store) UsedScope(ctx context.Context, use ScopeUse) (scope Scope, found bool, err error) {
	sql := fmt.Sprintf("SELECT definition FROM scopes WHERE workspace = %d AND scope = %d AND definition <> '' LIMIT 1", use.Workspace, use.Key)
	err = s.engine.Query(ctx, sql, nil, func(row Row) error {
		var definition string
		if err := row.Scan(&definition); err != nil {
			return err
		}
		// Another release may have defined it with what this one does not know, and then the keys differ.
		found = json.Unmarshal([]byte(definition), &scope) == nil && scope.Key() == use.Key
		return nil
	})
	return scope, found, err
}
