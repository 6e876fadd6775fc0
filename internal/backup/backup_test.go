package backup_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

// awkward holds all that the format gives a meaning to.
const awkward = "\\End\t\\N\n\\t\r\n春 🍋\\"

var clicked = time.Date(2024, 3, 4, 5, 6, 7, 8e6, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type install struct {
	t      *testing.T
	path   string
	links  *sqlstore.Store
	clicks *clickstore.Store
}

func newInstall(t *testing.T) *install {
	in := &install{t: t, path: filepath.Join(t.TempDir(), "links")}
	var err error
	in.clicks, err = duckdb.Open(t.Context(), in.path+".duckdb", duckdb.Options{Memory: 256 << 20, Threads: 1})
	must(t, err)
	in.reopen()
	t.Cleanup(func() { must(t, errors.Join(in.links.Close(), in.clicks.Close())) })
	return in
}

func (in *install) reopen() {
	if in.links != nil {
		must(in.t, in.links.Close())
	}
	var err error
	in.links, err = sqlstore.OpenSQLite(in.t.Context(), in.path)
	must(in.t, err)
}

// addLink adds a link with one click and one conversion.
func (in *install) addLink(slug string, at time.Time) {
	ctx := in.t.Context()
	l := &link.Link{Workspace: 1, Domain: 1, Slug: slug, RequestHash: []byte("\x00\xff\n" + slug), Settings: link.Settings{Title: awkward, ExpiredURL: `\N`, Tags: []string{"a"}}}
	must(in.t, in.links.InsertLinks(ctx, []*link.Link{l}, nil, link.Entry{Action: link.Created}))
	in.addClick(l.ID, at)
}

func (in *install) addClick(link int64, at time.Time) {
	c := clickstore.Click{ID: math.MaxUint64, Time: at, Workspace: 1, Link: link, Domain: 1, Visitor: math.MaxUint64 - 1, Imported: true, Signs: math.MaxUint32, Revision: awkward}
	for _, a := range clickstore.Attributes {
		*a.Of(&c) = string(a.Name) + awkward
	}
	must(in.t, in.clicks.Insert(in.t.Context(), []clickstore.Click{c}))
	must(in.t, in.clicks.AddConversions(in.t.Context(), []clickstore.Conversion{{
		ID: uint64(link + at.UnixMilli()), Workspace: 1, Link: link, ClickTime: at, ClickID: c.ID, Time: at, Name: awkward, ExternalID: "x", Amount: -5, Currency: "EUR",
	}}))
}

type content struct {
	Links       []link.Link
	Clicks      []clickstore.Click
	Conversions []clickstore.Conversion
}

func collect[T any](into *[]T) func(*T) error {
	return func(row *T) error {
		*into = append(*into, *row)
		return nil
	}
}

func (in *install) content() (c content) {
	ctx, always := in.t.Context(), clickstore.Query{Workspace: 1, Traffic: clickstore.All, From: time.Unix(0, 0), To: time.Now().AddDate(1, 0, 0)}
	must(in.t, errors.Join(in.links.EachLink(ctx, 1, collect(&c.Links)), in.clicks.EachClick(ctx, always, collect(&c.Clicks)), in.clicks.EachConversion(ctx, 1, collect(&c.Conversions))))
	return c
}

func (in *install) expect(want content) {
	in.t.Helper()
	if diff := cmp.Diff(want, in.content()); diff != "" {
		in.t.Fatal(diff)
	}
}

// archive makes a backup, and calls meanwhile between the links and the clicks.
func (in *install) archive(meanwhile func()) []byte {
	var archive bytes.Buffer
	await := func(context.Context, time.Time) error {
		meanwhile()
		return nil
	}
	must(in.t, backup.Source{Links: in.links, Clicks: in.clicks, AwaitClicks: await}.Write(in.t.Context(), &archive))
	return archive.Bytes()
}

func (in *install) restore(archive []byte, into backup.ClickTarget) error {
	summary, err := backup.Verify(in.t.Context(), bytes.NewReader(archive))
	if err != nil {
		return err
	}
	defer in.reopen()
	return backup.Target{Links: in.links, Clicks: into}.Restore(in.t.Context(), bytes.NewReader(archive), summary)
}

func TestARestoreGivesBackTheInstallAsItWasWhenTheBackupBegan(t *testing.T) {
	t.Parallel()
	source, target := newInstall(t), newInstall(t)
	source.addLink("one", clicked)
	source.addClick(1, time.Now().UTC().Add(time.Hour).Truncate(time.Millisecond))
	want := source.content()
	archive := source.archive(func() {
		source.addLink("imported meanwhile", clicked)
		source.addClick(1, time.Now())
	})
	must(t, target.restore(archive, target.clicks))
	target.expect(want)
	hash := want.Links[0].RequestHash
	if found, err := target.links.LinksByRequest(t.Context(), [][]byte{hash}); err != nil || len(found) != 1 {
		t.Fatalf("the link is not found by its hash: %v", err)
	}
}

func TestOnlyTodaysSaltIsInAnArchive(t *testing.T) {
	t.Parallel()
	source, target := newInstall(t), newInstall(t)
	salt := func(in *install, day int64) string {
		secret, err := in.links.Salt(t.Context(), day, time.Now().Add(time.Hour))
		must(t, err)
		return string(secret)
	}
	// Midnight may pass during the test.
	today := time.Now().Add(10*time.Minute).Unix() / (24 * 60 * 60)
	current, earlier := salt(source, today), salt(source, today-2)
	must(t, target.restore(source.archive(func() {}), target.clicks))
	if salt(target, today) != current || salt(target, today-2) == earlier {
		t.Fatal("want today's salt restored, and no earlier one")
	}
}

func TestEveryCutAndEveryChangedByteIsRefusedOrHarmless(t *testing.T) {
	t.Parallel()
	source := newInstall(t)
	source.addLink("one", clicked)
	archive := source.archive(func() {})
	whole, err := backup.Verify(t.Context(), bytes.NewReader(archive))
	must(t, err)
	for i := range archive {
		if _, err := backup.Verify(t.Context(), bytes.NewReader(archive[:i])); fault.KindOf(err) != fault.Invalid {
			t.Fatalf("cut at %d of %d: %v", i, len(archive), err)
		}
		changed := bytes.Clone(archive)
		changed[i] ^= 0x10
		// A few bits of the compression's header change no content.
		if got, err := backup.Verify(t.Context(), bytes.NewReader(changed)); fault.KindOf(err) != fault.Invalid && (err != nil || got != whole) {
			t.Fatalf("byte %d changed: %v", i, err)
		}
	}
	if _, err := backup.Verify(t.Context(), bytes.NewReader(append(archive, archive...))); err == nil {
		t.Fatal("two archives in one file pass")
	}
}

func TestATargetWithLinksOrClicksIsRefusedAndUntouched(t *testing.T) {
	t.Parallel()
	source := newInstall(t)
	source.addLink("one", clicked)
	archive := source.archive(func() {})
	for holds, fill := range map[string]func(*install){
		"links":  func(in *install) { in.addLink("other", clicked) },
		"clicks": func(in *install) { in.addClick(9, clicked) },
	} {
		target := newInstall(t)
		fill(target)
		before := target.content()
		if err := target.restore(archive, target.clicks); fault.KindOf(err) != fault.Conflict || !strings.Contains(err.Error(), "holds "+holds) {
			t.Fatalf("with %s: %v", holds, err)
		}
		target.expect(before)
	}
}

type failsAtConversions struct{ backup.ClickTarget }

func (failsAtConversions) AddConversions(context.Context, []clickstore.Conversion) error {
	return errors.New("the disk is full")
}

func TestAnInterruptedRestoreIsFinishedByTheSameArchiveOnly(t *testing.T) {
	t.Parallel()
	source, target := newInstall(t), newInstall(t)
	other := source.archive(func() {})
	source.addLink("one", clicked)
	archive := source.archive(func() {})
	if err := target.restore(archive, failsAtConversions{target.clicks}); err == nil || !strings.Contains(err.Error(), "run it again") {
		t.Fatal(err)
	}
	if err := target.restore(other, target.clicks); fault.KindOf(err) != fault.Conflict {
		t.Fatalf("another archive: %v", err)
	}
	must(t, target.restore(archive, target.clicks))
	target.expect(source.content())
	if err := target.restore(archive, target.clicks); fault.KindOf(err) != fault.Conflict {
		t.Fatalf("a finished restore, again: %v", err)
	}
}
