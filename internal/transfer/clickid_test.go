package transfer

import (
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
	"github.com/hoptrail/hoptrail/pkg/click"
)

func TestALogImportedByAnEarlierReleaseGetsTheSameIDs(t *testing.T) {
	row := &clickRow{
		record: record{sheet.Row{Cells: []string{"7", "DE", "Bonn"}}, mapping{"id": 0, "country": 1, "city": 2}},
		event:  click.Event{Time: time.UnixMilli(0x0102030405), IP: netip.MustParseAddr("192.0.2.1"), UserAgent: "ua", Referrer: "ref", Query: "q=1"},
	}
	sum := sha256.Sum256([]byte("secret" + "\x00\x00\x00\x01\x02\x03\x04\x05" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xff\xff\xc0\x00\x02\x01" +
		"\x017\x02ua\x03ref\x03q=1\x02DE\x04Bonn"))
	ids := newClickIDs("secret", 2)
	ids.observe(row)
	ids.observe(row)
	for occurrence := range uint64(2) {
		if id, _ := ids.next(row, 1); id != binary.BigEndian.Uint64(sum[:])+occurrence {
			t.Errorf("occurrence %d has the id %x, and the hash is %x", occurrence, id, sum[:8])
		}
	}
}

func TestEveryRowOfALogIsItsOwnClickInAnyOrder(t *testing.T) {
	for seed := range 50 {
		seconds := rapid.SliceOfN(rapid.Int64Range(1, 40), 100, 100).Example(seed)
		identities := func(seconds []int64) map[[2]uint64]bool {
			ids, found := newClickIDs("secret", len(seconds)), map[[2]uint64]bool{}
			row := func(second int64) *clickRow { return &clickRow{event: click.Event{Time: time.Unix(second/2, 0)}} }
			for _, second := range seconds {
				ids.observe(row(second))
			}
			for _, second := range seconds {
				id, _ := ids.next(row(second), second%2)
				found[[2]uint64{uint64(second % 2), id}] = true
			}
			return found
		}
		all := identities(seconds)
		if len(all) != len(seconds) {
			t.Fatalf("seed %d: %d rows became %d clicks", seed, len(seconds), len(all))
		}
		for identity := range identities(rapid.Permutation(seconds).Example(seed)[:60]) {
			if !all[identity] {
				t.Fatalf("seed %d: a part of the log has a click that the whole does not", seed)
			}
		}
	}
}
