package sqlstore

import (
	"context"
	"time"
)

// ServerTime returns the time by MySQL's clock.
func (s *Store) ServerTime(ctx context.Context) (time.Time, error) {
	var micros int64
	err := s.read(ctx).Raw("SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))").Scan(&micros).Error
	return time.UnixMicro(micros), err
}
