// Package geotest makes MMDB files for tests and benchmarks.
package geotest

import (
	"bytes"
	"net"

	"github.com/maxmind/mmdbwriter"
	"github.com/maxmind/mmdbwriter/mmdbtype"
)

// Range is a network in CIDR notation, and what a file says of it. Empty values are left out.
type Range struct {
	CIDR                  string
	Country, Region, City string
	Network               string
}

// Database returns a file of an edition such as "GeoLite2-City" or "GeoLite2-ASN".
func Database(edition string, ranges ...Range) ([]byte, error) {
	tree, err := mmdbwriter.New(mmdbwriter.Options{DatabaseType: edition, IncludeReservedNetworks: true})
	if err != nil {
		return nil, err
	}
	for _, r := range ranges {
		_, network, err := net.ParseCIDR(r.CIDR)
		if err != nil {
			return nil, err
		}
		if err := tree.Insert(network, r.record()); err != nil {
			return nil, err
		}
	}
	var file bytes.Buffer
	_, err = tree.WriteTo(&file)
	return file.Bytes(), err
}

func (r Range) record() mmdbtype.Map {
	record := mmdbtype.Map{}
	if r.Country != "" {
		country := named(r.Country)
		country["iso_code"] = mmdbtype.String(r.Country)
		record["country"], record["registered_country"] = country, country
	}
	if r.Region != "" {
		record["subdivisions"] = mmdbtype.Slice{named(r.Region)}
	}
	if r.City != "" {
		record["city"] = named(r.City)
	}
	if r.Network != "" {
		record["autonomous_system_organization"] = mmdbtype.String(r.Network)
	}
	return record
}

// named gives a place names in several languages, which a reader has to step over as it does in real files.
func named(english string) mmdbtype.Map {
	names := mmdbtype.Map{"en": mmdbtype.String(english)}
	for _, language := range []mmdbtype.String{"de", "es", "fr", "ja", "pt-BR", "ru", "zh-CN"} {
		names[language] = mmdbtype.String(english) + " in " + language
	}
	return mmdbtype.Map{"names": names}
}
