package click

import (
	"encoding/hex"
	"testing"
)

func TestFactsAddOnlyWhatAnEarlierReaderIgnores(t *testing.T) {
	e := sample
	e.Facts = NoLanguage | SignedAgent | Confirmed
	record := Append(nil, &e)
	// The record is that of version 1, with the flag 0x10 and one more byte.
	if got, want := hex.EncodeToString(record), "0115"+sampleVersion1[4:]+"15"; got != want {
		t.Errorf("encoded as\n%s, want\n%s", got, want)
	}
	if got, err := Decode(append(record, "\x03new"...)); err != nil || got != e {
		t.Errorf("decoded as %+v, %v", got, err)
	}
	if _, err := Decode(record[:len(record)-1]); err == nil {
		t.Error("a record that lost its facts was accepted")
	}
}
