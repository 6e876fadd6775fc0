package clickstore

import (
	"context"
	"time"
)

// ServerTime returns the time by ClickHouse's clock.
func (s *Store) ServerTime(ctx context.Context) (time.Time, error) {
	var millis int64
	err := s.engine.Query(ctx, "SELECT toUnixTimestamp64Milli(now64(3))", nil, func(row Row) error { return row.Scan(&millis) })
	return time.UnixMilli(millis), err
}
