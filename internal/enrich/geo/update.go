package geo

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	dbipServer    = "https://download.db-ip.com"
	maxmindServer = "https://download.maxmind.com"
	updateTimeout = 30 * time.Minute
	maxRedirects  = 10
)

var errNotPublished = errors.New("the server has no such file")

// Updater downloads a city file and a network file into the folder that a DB watches. It runs only when asked, or
// when the operator has turned its job on.
type Updater struct {
	Folder string
	// Key is a MaxMind licence key. With one the files are GeoLite2, and without one DB-IP Lite.
	Key string
	// Mirror replaces the scheme and host of the publisher.
	Mirror string
	// Progress, if set, returns a writer for the bytes of a download. size is -1 when unknown.
	Progress func(name string, size int64) io.Writer

	running sync.Mutex
}

// edition is one of the files, under its name here and at each publisher.
type edition struct {
	kind                Kind
	file, dbip, maxmind string
}

var editions = []edition{
	{Cities, "city.mmdb", "dbip-city-lite", "GeoLite2-City"},
	{Networks, "asn.mmdb", "dbip-asn-lite", "GeoLite2-ASN"},
}

// Update replaces each file once its new version is whole and checked, and returns those that it replaced.
func (u *Updater) Update(ctx context.Context) ([]Source, error) {
	if !u.running.TryLock() {
		return nil, fault.New(fault.Conflict, "geoip_busy", "A GeoIP download is already running.")
	}
	defer u.running.Unlock()
	ctx, cancel := context.WithTimeout(ctx, updateTimeout)
	defer cancel()
	var updated []Source
	for _, e := range editions {
		source, err := u.update(ctx, e)
		if err != nil {
			return updated, fault.New(fault.Unavailable, "geoip_download_failed", "Could not update %s, which stays as it was: %v.", e.file, err)
		}
		updated = append(updated, source)
	}
	return updated, nil
}

func (u *Updater) update(ctx context.Context, e edition) (Source, error) {
	mirror := strings.TrimSuffix(u.Mirror, "/")
	if u.Key != "" {
		query := url.Values{"edition_id": {e.maxmind}, "license_key": {u.Key}, "suffix": {"tar.gz"}}
		return u.download(ctx, e, cmp.Or(mirror, maxmindServer)+"/app/geoip_download?"+query.Encode())
	}
	monthly := func(month time.Time) (Source, error) {
		return u.download(ctx, e, fmt.Sprintf("%s/free/%s-%s.mmdb.gz", cmp.Or(mirror, dbipServer), e.dbip, month.Format("2006-01")))
	}
	now := time.Now().UTC()
	source, err := monthly(now)
	if errors.Is(err, errNotPublished) {
		// A month's file appears some time after the month begins.
		return monthly(now.AddDate(0, 0, -now.Day()))
	}
	return source, err
}

func (u *Updater) download(ctx context.Context, e edition, address string) (Source, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return Source{}, withoutURL(err)
	}
	resp, err := (&http.Client{CheckRedirect: followQuietly}).Do(req)
	if err != nil {
		return Source{}, withoutURL(err)
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusNotFound:
		return Source{}, errNotPublished
	case resp.StatusCode == http.StatusUnauthorized && u.Key != "":
		return Source{}, errors.New("the server refused the licence key")
	case resp.StatusCode != http.StatusOK:
		return Source{}, fmt.Errorf("the server answered %s", resp.Status)
	}
	var body io.Reader = resp.Body
	if u.Progress != nil {
		body = io.TeeReader(body, u.Progress(e.file, resp.ContentLength))
	}
	return u.install(e, body)
}

// followQuietly follows a redirect without the Referer header, which would hand the key to the host that stores the files.
func followQuietly(req *http.Request, earlier []*http.Request) error {
	if len(earlier) >= maxRedirects {
		return fmt.Errorf("the server redirected %d times", maxRedirects)
	}
	req.Header.Del("Referer")
	return nil
}

// withoutURL drops the address from an error, since it holds the key.
func withoutURL(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		return inner.Err
	}
	return err
}

func (u *Updater) install(e edition, compressed io.Reader) (Source, error) {
	unzipped, err := gzip.NewReader(compressed)
	if err != nil {
		return Source{}, err
	}
	var content io.Reader = unzipped
	if u.Key != "" {
		if content, err = databaseIn(tar.NewReader(unzipped)); err != nil {
			return Source{}, err
		}
	}
	path, err := writeTemporary(u.Folder, content)
	if err != nil {
		return Source{}, err
	}
	defer os.Remove(path)
	// The checksum of a gzip stream is at its very end.
	if _, err := io.Copy(io.Discard, io.LimitReader(unzipped, maxFileSize)); err != nil {
		return Source{}, err
	}
	f, err := mapFile(path)
	if err != nil {
		return Source{}, err
	}
	defer f.reader.Close()
	if f.Kind != e.kind {
		return Source{}, fmt.Errorf("the server sent %s", f.Edition)
	}
	return f.Source, os.Rename(path, filepath.Join(u.Folder, e.file))
}

func databaseIn(archive *tar.Reader) (io.Reader, error) {
	for {
		header, err := archive.Next()
		if err != nil {
			return nil, fmt.Errorf("no .mmdb file in the archive: %w", err)
		}
		if filepath.Ext(header.Name) == ".mmdb" {
			return archive, nil
		}
	}
}
