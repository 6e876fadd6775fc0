package click

import (
	"encoding/hex"
	"net/netip"
	"strings"
	"testing"
	"time"
)

var sample = Event{
	ID: 0x0102030405060708, Time: time.Date(2025, 1, 15, 3, 0, 0, 123e6, time.UTC), Workspace: 1, Link: 300, Domain: 2,
	Destination: "https://a.example/", Rule: "r", Variant: "B", QR: true, IP: netip.MustParseAddr("81.2.69.142"),
	UserAgent: "UA\xff", Referrer: "ref", Language: "de", Query: "a=1",
}

const sampleVersion1 = "01" + "05" + "0102030405060708" + "fb9f9dbfc632" + "01" + "ac02" + "02" + "5102458e" +
	"1268747470733a2f2f612e6578616d706c652f" + "0172" + "0142" + "035541ff" + "03726566" + "026465" + "03613d31"

func TestVersion1NeverChanges(t *testing.T) {
	if got := hex.EncodeToString(Append(nil, &sample)); got != sampleVersion1 {
		t.Errorf("encoded as\n%s, want\n%s", got, sampleVersion1)
	}
	record, _ := hex.DecodeString(sampleVersion1)
	if got, err := Decode(record); err != nil || got != sample {
		t.Errorf("decoded as %+v, %v", got, err)
	}
}

func TestEveryKindOfAddressSurvives(t *testing.T) {
	for _, ip := range []netip.Addr{{}, netip.MustParseAddr("2001:218::5"), netip.MustParseAddr("::ffff:1.2.3.4"), netip.IPv4Unspecified()} {
		e := Event{Time: sample.Time, Head: true, IP: ip, Referrer: strings.Repeat("é", 3000)}
		if got, err := Decode(Append(nil, &e)); err != nil || got != e {
			t.Errorf("%v came back as %v, %v", ip, got.IP, err)
		}
	}
}

func TestFieldsOfALaterReleaseAreIgnored(t *testing.T) {
	record := append(Append(nil, &sample), "\x03new"...)
	record[1] |= 0x80
	if got, err := Decode(record); err != nil || got != sample {
		t.Errorf("decoded as %+v, %v", got, err)
	}
}

func TestACutOrForeignRecordIsRefused(t *testing.T) {
	record := Append(nil, &sample)
	for size := range record {
		if _, err := Decode(record[:size]); err == nil {
			t.Errorf("the first %d bytes were accepted", size)
		}
	}
	record[0] = 2
	if _, err := Decode(record); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("version 2 gave %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Append(nil, &sample))
	f.Add(Append(nil, &Event{IP: netip.IPv6Loopback()}))
	f.Fuzz(func(t *testing.T, record []byte) {
		e, err := Decode(record)
		if err != nil {
			return
		}
		if again, err := Decode(Append(nil, &e)); err != nil || again != e {
			t.Errorf("%+v came back as %+v, %v", e, again, err)
		}
	})
}
