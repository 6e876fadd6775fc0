package transfer

import (
	"crypto/sha256"
	"encoding/binary"
)

// clickIDs gives a click from another product's log the same id whenever its file is run, and gives two identical rows
// two ids. Show it every row with observe, and then ask for each with next.
//
// Stored clicks carry these ids, so what goes into them is fixed.
type clickIDs struct {
	// secret keeps anyone who sees an id from trying addresses until one fits.
	secret string
	buffer []byte
	// seen is a Bloom filter of contents, so that only those which may repeat need a counter.
	seen        []uint64
	repeated    map[uint64]bool
	occurrences map[[3]uint64]uint64
}

func newClickIDs(secret string, rows int) *clickIDs {
	// With 16 bits for each row, the filter takes only a few rows in a thousand for repeats, which costs a counter each.
	return &clickIDs{secret: secret, seen: make([]uint64, rows/4+1), repeated: map[uint64]bool{}, occurrences: map[[3]uint64]uint64{}}
}

// content hashes what a row says about its click. It leaves out the link, which is part of a click's identity already and may be named in several ways.
func (ids *clickIDs) content(row *clickRow) uint64 {
	e := &row.event
	if row.exported {
		return e.ID
	}
	address := e.IP.As16()
	b := binary.BigEndian.AppendUint64(append(ids.buffer[:0], ids.secret...), uint64(e.Time.UnixMilli()))
	b = append(b, address[:]...)
	for _, text := range []string{row.value("id"), e.UserAgent, e.Referrer, e.Query, row.value("country"), row.value("city")} {
		b = append(binary.AppendUvarint(b, uint64(len(text))), text...)
	}
	ids.buffer = b
	sum := sha256.Sum256(b)
	return binary.BigEndian.Uint64(sum[:])
}

func (ids *clickIDs) observe(row *clickRow) {
	content := ids.content(row)
	// The ids in our own export count up, and would fill one corner of the filter if they were not mixed first.
	spread := content * 0x9e3779b97f4a7c15
	word := &ids.seen[(spread>>32)%uint64(len(ids.seen))]
	bits := uint64(1)<<(spread>>8&63) | 1<<(spread>>14&63) | 1<<(spread>>20&63) | 1<<(spread>>26&63)
	if *word&bits == bits {
		ids.repeated[content] = true
	}
	*word |= bits
}

// next returns the id of a row's click on a link, and how often the file has had the same before.
func (ids *clickIDs) next(row *clickRow, link int64) (id, before uint64) {
	content := ids.content(row)
	if ids.repeated[content] {
		key := [3]uint64{content, uint64(row.event.Time.UnixMilli()), uint64(link)}
		before = ids.occurrences[key]
		ids.occurrences[key]++
	}
	if row.exported {
		return content, before
	}
	return content + before, before
}
