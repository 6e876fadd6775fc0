package spool

import (
	"bytes"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hoptrail/hoptrail/pkg/click"
)

func framed(record []byte, seed uint32) []byte {
	frame := append(make([]byte, headerSize), record...)
	finishFrame(frame, seed)
	return frame
}

func TestAVersion1FolderIsReadForEver(t *testing.T) {
	const (
		first  = "c10100000015ea4615b5010000000000000000010500000000000000000000"
		second = "c10100000015b9d469e5010000000000000000020500000000000000000000"
	)
	if got := hex.EncodeToString(framed(click.Append(nil, &click.Event{ID: 1, Time: time.UnixMilli(5)}), 0xdeadbeef)); got != first {
		t.Errorf("framed as %s", got)
	}
	dir := t.TempDir()
	content, _ := hex.DecodeString(first + second)
	must(t, os.WriteFile(filepath.Join(dir, "000000000007-deadbeef.spool"), content, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "position"), []byte("1 000000000007-deadbeef.spool 000000000031\n"), 0o600))
	expect(t, open(t, dir), 0, 2)
}

func TestATornTailIsCutOffWithoutAlarm(t *testing.T) {
	_, file, content := written(t, 1, 2)
	one := len(content) / 2
	tails := [][]byte{make([]byte, 4096)}
	for size := range one {
		tails = append(tails, content[one:one+size])
	}
	for _, tail := range tails {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, filepath.Base(file)), slices.Concat(content[:one], tail), 0o600))
		s := open(t, dir)
		record(s, 3)
		expect(t, s, 0, 1, 3)
	}
}

func TestACorruptRecordIsSetAsideAndBlocksNothing(t *testing.T) {
	_, file, content := written(t, 1, 2, 3)
	one := len(content) / 3
	for at := one; at < 2*one; at++ {
		dir, corrupt := t.TempDir(), slices.Clone(content)
		corrupt[at] ^= 0x41
		must(t, os.WriteFile(filepath.Join(dir, filepath.Base(file)), corrupt, 0o600))
		s := open(t, dir)
		_, err := s.Fetch(t.Context()) // Meeting the damage twice must count it once.
		must(t, err)
		expect(t, s, 1, 1, 3)
		kept, _ := filepath.Glob(filepath.Join(dir, asideFolder, "*"))
		if saved, _ := os.ReadFile(kept[0]); !bytes.Equal(saved, corrupt[one:2*one]) {
			t.Errorf("byte %d: set aside %x", at, saved)
		}
	}
}

func TestWhatIsSetAsideExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := open(t, dir)
		for name, age := range map[string]time.Duration{"old": asideLifetime + time.Hour, "new": time.Hour} {
			must(t, os.WriteFile(s.folder.path(asideFolder, name), nil, 0o600))
			must(t, os.Chtimes(s.folder.path(asideFolder, name), time.Time{}, time.Now().Add(-age)))
		}
		time.Sleep(2 * syncEvery)
		if left, _ := os.ReadDir(s.folder.path(asideFolder)); len(left) != 1 || left[0].Name() != "new" {
			t.Errorf("%v are left", left)
		}
	})
}

func TestAVanishedSegmentBlocksNothing(t *testing.T) {
	dir, file, _ := written(t, 1)
	s := open(t, dir)
	must(t, os.Remove(file))
	record(s, 2)
	expect(t, s, 1, 2)
}

func TestAFrameInsideAHeaderIsNotTakenForAClick(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	s.Record(&click.Event{ID: 1, UserAgent: string(framed(click.Append(nil, &click.Event{ID: 666}), 0)), Query: "a=1"})
	size := s.Backlog().Bytes
	must(t, s.Close())
	must(t, os.Truncate(segmentFiles(dir)[0], size-1))
	expect(t, open(t, dir), 0)
}

func FuzzSplit(f *testing.F) {
	const seed = 7
	good := framed([]byte("a good record"), seed)
	f.Add([]byte{}, uint16(0))
	f.Add(good[:12], uint16(20))
	f.Add(slices.Concat(good, []byte{marker, version, 0, 0, 1}), uint16(30))
	f.Fuzz(func(t *testing.T, junk []byte, cutAt uint16) {
		data := slices.Concat(good, junk, good)
		// Reading in two pieces, as a batch's end makes the reader do.
		records, bad, used := split(nil, data[:int(cutAt)%len(data)], seed, false)
		records, moreBad, rest := split(records, data[used:], seed, true)
		covered := 0
		for _, record := range records {
			covered += headerSize + len(record)
		}
		for _, b := range append(bad, moreBad...) {
			covered += b.to - b.from
		}
		if used+rest != len(data) || covered != len(data) {
			t.Errorf("used %d and accounted for %d of %d bytes", used+rest, covered, len(data))
		}
		if len(records) < 2 || !bytes.Equal(records[len(records)-1], good[headerSize:]) {
			t.Errorf("the record behind the junk was lost: %q", records)
		}
	})
}
