package clickstore

import "context"

// BeforeExec returns the same store, which calls a function before each statement of a rebuild, and dies of its error.
func (s *Store) BeforeExec(before func(sql string) error) *Store {
	return s.Wrap(func(engine Engine) Engine { return dying{engine, before} })
}

// WithDimensionsAtOnce returns the same store, which rolls up in portions as one with little memory does.
func (s *Store) WithDimensionsAtOnce(dimensions int) *Store {
	other := *s
	other.dialect.DimensionsAtOnce = dimensions
	return &other
}

// Wrap returns the same store on a decorated engine.
func (s *Store) Wrap(decorate func(Engine) Engine) *Store { return New(decorate(s.engine), s.dialect) }

// BuildStatements returns what Rebuild runs for some days, with builds numbered from base.
func (s *Store) BuildStatements(days []StaleDay, base int64) ([]string, error) {
	b := s.newBuilder(Scope{Workspace: days[0].Workspace}, days)
	b.base = base
	return b.statements()
}

// OfVersion returns the same store as other code sees it, whose builds have another version.
func (s *Store) OfVersion(version int64) *Store {
	other := *s
	other.version = version
	return &other
}

// Rows counts the rows of a table that meet a condition, whatever answers make of them.
func (s *Store) Rows(ctx context.Context, table, where string) (rows int64, err error) {
	err = s.engine.Query(ctx, "SELECT CAST(count(*) AS BIGINT) FROM "+table+" WHERE "+where, nil, func(row Row) error { return row.Scan(&rows) })
	return rows, err
}

// Exec runs a statement on the store's engine.
func (s *Store) Exec(ctx context.Context, sql string) error { return s.engine.Exec(ctx, sql) }

type dying struct {
	Engine
	before func(sql string) error
}

func (d dying) Exec(ctx context.Context, sql string) error {
	if err := d.before(sql); err != nil {
		return err
	}
	return d.Engine.Exec(ctx, sql)
}

// Drop deletes rows and stamps no day.
func (s *Store) Drop(ctx context.Context, table, where string) error {
	return s.engine.Delete(ctx, []string{table}, where, nil)
}
