package dnscheck

import (
	"net/netip"

	"golang.org/x/net/publicsuffix"
)

// Record is a DNS record to add.
type Record struct {
	Type, Name string
	// Value is empty where it is the server's public address, which is not known.
	Value string
}

// Records returns the records that lead a host to target, whose addresses are given if they are known.
func Records(host, target string, addresses []netip.Addr) []Record {
	if isAddress(host) || host == "localhost" {
		return nil
	}
	if address, err := netip.ParseAddr(target); err == nil {
		addresses = []netip.Addr{address}
	} else if bought, _ := publicsuffix.EffectiveTLDPlusOne(host); host != target && host != bought && target != "localhost" {
		// A domain as it was bought, such as example.com, cannot have a CNAME record. Any name below it can.
		return []Record{{"CNAME", host, target}}
	}
	var records []Record
	for _, address := range addresses {
		if address.Is4() {
			records = append(records, Record{"A", host, address.String()})
		} else {
			records = append(records, Record{"AAAA", host, address.String()})
		}
	}
	if len(records) == 0 {
		return []Record{{"A", host, ""}}
	}
	return records
}
