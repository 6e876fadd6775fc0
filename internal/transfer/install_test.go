package transfer_test

import (
	"bytes"
	"encoding/csv"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/password"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

// install is the transfer service on real SQLite and DuckDB, as the owner of one workspace uses it.
type install struct {
	*testing.T
	actor    account.Actor
	store    *sqlstore.Store
	clicks   *clickstore.Store
	links    *link.Service
	transfer *transfer.Service
}

func newInstall(t *testing.T) *install {
	t.Parallel()
	in := &install{T: t, actor: account.Actor{Workspace: account.FirstWorkspace, Role: account.Owner, Admin: true}}
	var err error
	in.store, err = sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links.sqlite"))
	in.must(err)
	t.Cleanup(func() { in.store.Close() })
	in.clicks, err = duckdb.Open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), duckdb.Options{Threads: 1, Memory: 256 << 20})
	in.must(err)
	t.Cleanup(func() { in.clicks.Close() })
	return in.anotherProcess()
}

// anotherProcess returns services that share nothing with this install's but the stores.
func (in install) anotherProcess() *install {
	codes, err := shortcode.New(shortcode.Config{Strategy: shortcode.Scrambled, Alphabet: "base62", Length: 6, Salt: "test"})
	in.must(err)
	in.links, err = link.NewService(in.store, link.Options{
		Base: link.Origin{Scheme: "https", Host: "hop.test"}, Codes: codes, Hasher: password.NewHasher(), Now: time.Now,
	})
	in.must(err)
	places := geo.Open(nil, in.TempDir(), slog.New(slog.DiscardHandler))
	in.transfer = transfer.NewService(in.links, in.store, in.clicks, enrich.New(places, in.store))
	return &in
}

func (in install) anotherWorkspace() *install {
	w := account.Workspace{Name: "Agency", CreatedAt: time.Now()}
	in.must(in.store.AddWorkspace(in.Context(), &w, 0))
	in.actor.Workspace = w.ID
	return &in
}

func (in *install) must(err error) {
	in.Helper()
	if err != nil {
		in.Fatal(err)
	}
}

func (in *install) equal(what string, got, want any) {
	in.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		in.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (in *install) contains(text, part string) {
	in.Helper()
	if !strings.Contains(text, part) {
		in.Fatalf("%q does not contain %q", text, part)
	}
}

type counts struct{ Created, Unchanged, Failed int }

func countsOf(r *transfer.Report) counts { return counts{r.Created, r.Unchanged, r.Failed} }

// outcome is an import's report, and its result sheet as CSV.
type outcome struct {
	*transfer.Report
	sheet string
}

func (in *install) run(kind transfer.Kind, file string, options transfer.Options) (outcome, error) {
	job, err := in.transfer.Open(in.Context(), in.actor, kind, strings.NewReader(file), options)
	if err != nil {
		return outcome{}, err
	}
	defer job.Close()
	var result strings.Builder
	report, err := job.Run(in.Context(), transfer.Output{Sheet: &result, SheetFormat: sheet.CSV})
	return outcome{report, result.String()}, err
}

// imports runs a file as a dry run and then for real, and checks that both give the counts and the same codes.
func (in *install) imports(kind transfer.Kind, file string, choices transfer.Choices, want counts) (o outcome) {
	in.Helper()
	var foretold []string
	for _, dry := range []bool{true, false} {
		var err error
		o, err = in.run(kind, file, transfer.Options{Choices: choices, DryRun: dry})
		in.must(err)
		if countsOf(o.Report) != want {
			in.Fatalf("dry run %v gave %+v, want %+v: %+v", dry, countsOf(o.Report), want, o.Rows[:min(8, len(o.Rows))])
		}
		if dry {
			foretold = o.codes()
		}
	}
	in.equal("the dry run's codes", foretold, o.codes())
	return o
}

func (in *install) importLinks(file string, want counts) outcome {
	in.Helper()
	return in.imports(transfer.Links, file, transfer.Choices{}, want)
}

func (o outcome) codes() (codes []string) {
	for _, row := range o.Rows {
		codes = append(codes, row.Code)
	}
	return codes
}

// stored returns the workspace's links, oldest first.
func (in *install) stored() (links []link.Link) {
	in.must(in.store.EachLink(in.Context(), in.actor.Workspace, func(l *link.Link) error {
		links = append(links, *l)
		return nil
	}))
	return links
}

func (in *install) addDomain(host string) link.Domain {
	d, err := in.links.AddDomain(in.Context(), in.actor, host, link.DomainFields{})
	in.must(err)
	return d
}

func (in *install) exportLinks() string {
	var file strings.Builder
	in.must(in.transfer.ExportLinks(in.Context(), in.actor, transfer.LinkFilter{}, sheet.CSV, &file))
	return file.String()
}

// cells splits a CSV file, and csvOf joins one.
func (in *install) cells(file string) [][]string {
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(file, "\ufeff"))).ReadAll()
	in.must(err)
	return rows
}

func (in *install) csvOf(rows [][]string) string {
	var file bytes.Buffer
	in.must(csv.NewWriter(&file).WriteAll(rows))
	return file.String()
}
