package spool

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// A frame is a marker, a version, the record's length, its checksum and the record.
const (
	marker     = 0xc1 // This byte never occurs in UTF-8 text, so it is easy to find the next frame after damage.
	version    = 1
	headerSize = 10
	maxRecord  = 256 << 10
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// finishFrame fills in the header of a frame whose record is in place. The checksum starts from the segment's random
// seed: otherwise a visitor could send a header that looks like a frame, to be taken for a click after some damage.
func finishFrame(frame []byte, seed uint32) {
	record := frame[headerSize:]
	frame[0], frame[1] = marker, version
	binary.BigEndian.PutUint32(frame[2:], uint32(len(record)))
	binary.BigEndian.PutUint32(frame[6:], crc32.Update(seed, castagnoli, record))
}

// verdict says what lies at the start of some data.
type verdict int

const (
	// whole is a complete frame with the right checksum.
	whole verdict = iota
	// cut looks like a frame, but the data ends before it does.
	cut
	// damaged is anything else.
	damaged
)

// firstFrame returns the record at the start of data.
func firstFrame(data []byte, seed uint32) ([]byte, verdict) {
	if !bytes.HasPrefix([]byte{marker, version}, data[:min(2, len(data))]) {
		return nil, damaged
	}
	if len(data) < headerSize {
		return nil, cut
	}
	length := binary.BigEndian.Uint32(data[2:])
	if length == 0 || length > maxRecord {
		return nil, damaged
	}
	end := headerSize + int(length)
	if len(data) < end {
		return nil, cut
	}
	if crc32.Update(seed, castagnoli, data[headerSize:end]) != binary.BigEndian.Uint32(data[6:]) {
		return nil, damaged
	}
	return data[headerSize:end:end], whole
}

// stretch is a run of bytes that holds no record.
type stretch struct {
	from, to int
	// torn marks the end of a segment whose last write never finished.
	torn bool
}

// split appends the records in data to records, and returns the stretches between them and how much of data it used.
// Unless data reaches the end of its segment, a frame that data cuts off is left for the next call.
func split(records [][]byte, data []byte, seed uint32, reachesEnd bool) (_ [][]byte, bad []stretch, used int) {
	for used < len(data) {
		record, first := firstFrame(data[used:], seed)
		if first == whole {
			records = append(records, record)
			used += headerSize + len(record)
			continue
		}
		if first == cut && !reachesEnd {
			break
		}
		next := nextFrame(data, used+1, seed, reachesEnd)
		// After a power cut, a file system may show zeros where the last writes should be.
		torn := reachesEnd && next == len(data) && (first == cut || len(bytes.Trim(data[used:], "\x00")) == 0)
		bad = append(bad, stretch{from: used, to: next, torn: torn})
		used = next
	}
	return records, bad, used
}

// nextFrame returns the first offset, from at on, where a frame starts, or the length of data.
func nextFrame(data []byte, at int, seed uint32, reachesEnd bool) int {
	for ; ; at++ {
		skip := bytes.IndexByte(data[at:], marker)
		if skip < 0 {
			return len(data)
		}
		at += skip
		if _, v := firstFrame(data[at:], seed); v == whole || (v == cut && !reachesEnd) {
			return at
		}
	}
}
