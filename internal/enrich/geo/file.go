package geo

import (
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/oschwald/geoip2-golang/v2"
	"github.com/oschwald/maxminddb-golang/v2"

	"github.com/hoptrail/hoptrail/internal/memo"
)

const (
	// maxFileSize is well above the largest commercial city file.
	maxFileSize = 4 << 30
	// cachedRecords bounds each file's decoded records to about 15 MB.
	cachedRecords = 100_000
	maxName       = 100

	copyPrefix = ".copy-"
	// copyLifetime is how long a working copy may go unwritten. Other processes may be making theirs in the same folder.
	copyLifetime = 10 * time.Minute
)

var errTooLarge = errors.New("the file is larger than 4 GB")

// file is one version of an MMDB file. It is never closed: the reader unmaps it once no lookup refers to it.
type file struct {
	Source
	reader *maxminddb.Reader
	// records are keyed by their offset, which thousands of address ranges share.
	records *memo.Table[uintptr, *Place]
}

// load works on a private copy of a file. Were the file itself mapped, overwriting it in place would give wrong
// answers, and truncating it would crash the process. The copy is mapped from folder, so that only the pages in use
// take memory, and is held in memory where folder is read-only.
func load(path, folder string) (*file, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	private, err := writeTemporary(folder, source)
	if err == nil {
		defer os.Remove(private)
		return mapFile(private)
	}
	if errors.Is(err, errTooLarge) {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return open(content, geoip2.OpenBytes, maxminddb.OpenBytes)
}

// writeTemporary copies a database into a new file of folder, and returns its path.
func writeTemporary(folder string, content io.Reader) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	target, err := os.CreateTemp(folder, copyPrefix+"*")
	if err != nil {
		return "", err
	}
	size, err := io.Copy(target, io.LimitReader(content, maxFileSize))
	if size == maxFileSize {
		err = errTooLarge
	}
	if err = errors.Join(err, target.Close()); err != nil {
		return "", errors.Join(err, os.Remove(target.Name()))
	}
	return target.Name(), nil
}

// removeIfAbandoned deletes a working copy that a killed process left. After a failure the next reload tries again.
func removeIfAbandoned(folder string, entry os.DirEntry) {
	if !strings.HasPrefix(entry.Name(), copyPrefix) {
		return
	}
	if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > copyLifetime {
		_ = os.Remove(filepath.Join(folder, entry.Name()))
	}
}

func mapFile(path string) (*file, error) { return open(path, geoip2.Open, maxminddb.Open) }

// open reads a database twice. geoip2 knows the editions whose records have the layout that decode reads, and the
// reader beneath it gives the offsets of records.
func open[From any](from From, vet func(From, ...geoip2.Option) (*geoip2.Reader, error), read func(From, ...maxminddb.ReaderOption) (*maxminddb.Reader, error)) (*file, error) {
	kind, err := kindOf(vet(from))
	if err != nil {
		return nil, err
	}
	reader, err := read(from)
	if err != nil {
		return nil, err
	}
	f := &file{Source: Source{Kind: kind, Edition: reader.Metadata.DatabaseType, Built: reader.Metadata.BuildTime().UTC()}, reader: reader}
	f.records = memo.New(cachedRecords, f.decode)
	return f, nil
}

// convertedKinds are the editions that IP2Location's own converter writes. They have MaxMind's layout, under names
// that geoip2 does not know.
var convertedKinds = map[string]Kind{"IP2LITE-Country": Countries, "IP2LITE-City": Cities}

// kindOf takes the result of opening a file with geoip2, and closes the reader.
func kindOf(reader *geoip2.Reader, err error) (Kind, error) {
	if reader != nil {
		defer reader.Close()
	}
	if unknown, ok := errors.AsType[geoip2.UnknownDatabaseTypeError](err); ok && convertedKinds[unknown.DatabaseType] != "" {
		return convertedKinds[unknown.DatabaseType], nil
	}
	if err != nil {
		return "", err
	}
	edition := reader.Metadata().DatabaseType
	if _, err := reader.ASN(netip.IPv4Unspecified()); err == nil {
		return Networks, nil
	}
	if _, err := reader.City(netip.IPv4Unspecified()); err != nil {
		return "", fmt.Errorf("%s holds no countries, cities or networks: %w", edition, err)
	}
	if strings.Contains(edition, "Country") {
		return Countries, nil
	}
	return Cities, nil
}

func (f *file) lookup(addr netip.Addr) Place {
	result := f.reader.Lookup(addr)
	if !result.Found() {
		return Place{}
	}
	return *f.records.Get(result.Offset())
}

type englishName struct {
	Names struct {
		English string `maxminddb:"en"`
	} `maxminddb:"names"`
}

type isoCode struct {
	Code string `maxminddb:"iso_code"`
}

func (f *file) decode(offset uintptr) *Place {
	var record struct {
		Country      isoCode       `maxminddb:"country"`
		Subdivisions []englishName `maxminddb:"subdivisions"`
		City         englishName   `maxminddb:"city"`
		Organization string        `maxminddb:"autonomous_system_organization"`
	}
	if f.reader.LookupOffset(offset).Decode(&record) != nil {
		// A damaged record costs its clicks their place, and nothing else.
		return &Place{}
	}
	var region string
	if len(record.Subdivisions) > 0 {
		region = record.Subdivisions[0].Names.English
	}
	place := placeOf(countryCode(record.Country.Code), pathPart(region), pathPart(record.City.Names.English))
	place.Network = clean(record.Organization)
	return &place
}

// placeOf builds the paths. A city with no region, such as Singapore, is "SG//Singapore".
func placeOf(country, region, city string) Place {
	place := Place{Country: country}
	if country != "" && region != "" {
		place.Region = country + "/" + region
	}
	if country != "" && city != "" {
		place.City = country + "/" + region + "/" + city
	}
	return place
}

// pathPart keeps a name such as "Biel/Bienne" from adding a level to a path.
func pathPart(name string) string { return strings.ReplaceAll(clean(name), "/", "-") }

func clean(name string) string { return strings.ToValidUTF8(name[:min(len(name), maxName)], "") }
