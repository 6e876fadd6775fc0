package click

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"time"
)

// version changes only when an older reader would misread a record. New flags and trailing fields need no new one.
const version = 1

const (
	flagQR = 1 << iota
	flagHead
	flagIPv4
	flagIPv6
	flagFacts
)

var errCutShort = errors.New("click record is cut short")

// Append adds the encoding of e to dst. The time is cut to the millisecond, and an address loses its zone.
func Append(dst []byte, e *Event) []byte {
	var flags byte
	if e.QR {
		flags |= flagQR
	}
	if e.Head {
		flags |= flagHead
	}
	if e.Facts != 0 {
		flags |= flagFacts
	}
	var address []byte
	switch wide := e.IP.As16(); {
	case e.IP.Is4():
		flags, address = flags|flagIPv4, wide[12:]
	case e.IP.Is6():
		flags, address = flags|flagIPv6, wide[:]
	}
	dst = append(dst, version, flags)
	dst = binary.BigEndian.AppendUint64(dst, e.ID)
	for _, number := range [...]int64{e.Time.UnixMilli(), e.Workspace, e.Link, e.Domain} {
		dst = binary.AppendUvarint(dst, uint64(number))
	}
	dst = append(dst, address...)
	for _, text := range e.texts() {
		dst = binary.AppendUvarint(dst, uint64(len(*text)))
		dst = append(dst, *text...)
	}
	if e.Facts != 0 {
		dst = binary.AppendUvarint(dst, uint64(e.Facts))
	}
	return dst
}

// Decode reads a record that Append wrote. The event does not refer to record, but its strings share one allocation:
// clone one that is to be kept for long.
func Decode(record []byte) (Event, error) {
	if len(record) > 0 && record[0] != version {
		return Event{}, fmt.Errorf("click record has the unknown version %d", record[0])
	}
	if len(record) < 10 {
		return Event{}, errCutShort
	}
	flags := record[1]
	e := Event{ID: binary.BigEndian.Uint64(record[2:]), QR: flags&flagQR != 0, Head: flags&flagHead != 0}
	rest := record[10:]

	var millis int64
	for _, field := range [...]*int64{&millis, &e.Workspace, &e.Link, &e.Domain} {
		number, size := binary.Uvarint(rest)
		if size <= 0 {
			return Event{}, errCutShort
		}
		*field, rest = int64(number), rest[size:]
	}
	e.Time = time.UnixMilli(millis).UTC()

	addressSize := 0
	switch {
	case flags&flagIPv4 != 0:
		addressSize = 4
	case flags&flagIPv6 != 0:
		addressSize = 16
	}
	if len(rest) < addressSize {
		return Event{}, errCutShort
	}
	e.IP, _ = netip.AddrFromSlice(rest[:addressSize]) // No bytes give the zero address.
	rest = rest[addressSize:]

	texts, at := string(rest), 0
	for _, field := range e.texts() {
		length, size := binary.Uvarint(rest[at:])
		if size <= 0 || length > uint64(len(rest)-at-size) {
			return Event{}, errCutShort
		}
		at += size + int(length)
		*field = texts[at-int(length) : at]
	}
	if flags&flagFacts != 0 {
		facts, size := binary.Uvarint(rest[at:])
		if size <= 0 {
			return Event{}, errCutShort
		}
		e.Facts = Facts(facts)
	}
	return e, nil
}

// texts returns the string fields in their stored order.
func (e *Event) texts() [7]*string {
	return [...]*string{&e.Destination, &e.Rule, &e.Variant, &e.UserAgent, &e.Referrer, &e.Language, &e.Query}
}
