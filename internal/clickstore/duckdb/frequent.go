//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"sync"

	duck "github.com/duckdb/duckdb-go/v2"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// Frequent counts in Go. A GROUP BY keeps a row for each of millions of visitors who came once, and takes three times as long.
func (e *engine) Frequent(ctx context.Context, q clickstore.Query, rows int64, times int) ([]uint64, error) {
	t := &tally{counters: make([]uint8, rows/2+512), enough: uint8(min(times, 16)), frequent: map[uint64]bool{}}
	query := fmt.Sprintf("SELECT count(tally(visitor)) FROM clicks WHERE workspace = %d AND time >= %d AND time < %d", q.Workspace, q.From.UnixMilli(), q.To.UnixMilli())
	err := e.Query(context.WithValue(ctx, tallyKey{}, t), query, nil, func(clickstore.Row) error { return nil })
	return slices.Collect(maps.Keys(t.frequent)), err
}

// tally finds the visitors whose counter reaches a number. Visitors may share a counter, so it finds a few too many, and
// misses none.
type tally struct {
	mu sync.Mutex
	// counters has two in each byte, since reaching them is most of the work.
	counters []uint8
	enough   uint8
	frequent map[uint64]bool
	visitors []uint64
}

// tallyKey is where a statement's context holds its tally.
type tallyKey struct{}

func (t *tally) add(chunk *duck.DataChunk) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.visitors = t.visitors[:0]
	for row := range chunk.GetSize() {
		value, err := chunk.GetValue(0, row)
		if err != nil {
			return err
		}
		visitor, _ := value.(uint64)
		t.visitors = append(t.visitors, visitor)
	}
	// In a loop of its own, the processor waits for many counters at once.
	for _, visitor := range t.visitors {
		// The odd factor spreads an import's visitors, which need not be hashes.
		at, _ := bits.Mul64(visitor*0x9e3779b97f4a7c15, 2*uint64(len(t.counters)))
		if pair, shift := &t.counters[at/2], at%2*4; *pair>>shift&15 < t.enough-1 {
			*pair += 1 << shift
		} else {
			t.frequent[visitor] = true
		}
	}
	return nil
}

// tallyFunction is tally() in SQL. It adds its argument to the statement's tally, and its result means nothing.
type tallyFunction struct{}

func (*tallyFunction) Config() duck.ScalarFuncConfig {
	// These fail only for nested types.
	visitor, _ := duck.NewTypeInfo(duck.TYPE_UBIGINT)
	nothing, _ := duck.NewTypeInfo(duck.TYPE_UTINYINT)
	return duck.ScalarFuncConfig{InputTypeInfos: []duck.TypeInfo{visitor}, ResultTypeInfo: nothing, Volatile: true, SpecialNullHandling: true}
}

func (*tallyFunction) Executor() duck.ScalarFuncExecutor {
	return duck.ScalarFuncExecutor{ChunkContextExecutor: func(ctx context.Context, rows *duck.ChunkIteratorState) error {
		t, ok := ctx.Value(tallyKey{}).(*tally)
		if !ok {
			return errors.New("the statement has no tally")
		}
		return t.add(rows.GetInputChunk())
	}}
}
