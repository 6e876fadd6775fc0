package pipeline

import (
	"context"
	"errors"
)

// Monitor reads the reports of all stages.
type Monitor struct{}

// Health returns the state of the pipeline.
func (m *Monitor) Health(_ context.Context) (Health, error) { return Health{}, errors.ErrUnsupported }
