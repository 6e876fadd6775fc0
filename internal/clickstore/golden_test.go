package clickstore_test

import (
	"context"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
)

var update = flag.Bool("update", false, "write the files in testdata anew")

// recorder is an engine that runs nothing and keeps the statements. It claims that two days have clicks and
// conversions, and that the first is rolled up, so that a query shows how it reads both kinds of day.
type recorder struct {
	clickstore.Engine
	statements []string
}

func (r *recorder) Query(_ context.Context, sql string, _ []clickstore.Table, each func(clickstore.Row) error) error {
	r.statements = append(r.statements, sql)
	if !strings.Contains(sql, "AS present_build") {
		return nil
	}
	first := clickstore.DayNumber(start)
	return errors.Join(each(writtenDay{number: first, build: 1_000_000 + first}), each(writtenDay{number: first + 1}))
}

// writtenDay is a row of days.sql.
type writtenDay struct{ number, build int64 }

func (d writtenDay) Scan(columns ...any) error {
	const workspace, stamp, clickStamp, unfinished, conversions = 1, 4, 3, 0, 1
	for i, value := range []int64{workspace, d.number, stamp, clickStamp, unfinished, conversions} {
		*columns[i].(*int64) = value
	}
	credits, clicks := columns[len(columns)-2].(*int64), columns[len(columns)-1].(*int64)
	*credits, *clicks = 2*d.build, d.build
	return nil
}

// After a change to the SQL, run this with -update and read the difference.
func TestTheFilesInTestdataShowTheSQLThatIsSent(t *testing.T) {
	embedded, err := duckdb.Open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), ample)
	must(t, err)
	defer embedded.Close()

	ctx := t.Context()
	edges := []time.Time{start, start.Add(day), start.Add(2 * day)}
	q := clickstore.Query{Workspace: 1, From: edges[0], To: edges[2], Traffic: clickstore.Human}
	filtered := q
	filtered.Filters = []clickstore.Filter{{Dimension: "country", Values: []string{"DE"}}}
	filtered.Links = []clickstore.LinkSet{{IDs: []int64{3, 7}}}
	stale := []clickstore.StaleDay{{Workspace: 1, Start: start, Stamp: 4, ClickStamp: 3, Clicks: true, Conversions: true}}

	for dialect, store := range map[string]*clickstore.Store{"duckdb": embedded.WithDimensionsAtOnce(3), "clickhouse": clickstore.New(nil, clickhouse.Dialect())} {
		var engine recorder
		s := store.Wrap(func(clickstore.Engine) clickstore.Engine { return &engine }).OfVersion(1)
		rebuild, err := s.BuildStatements(stale, 1_000_000)
		must(t, err)
		// Every answer first asks which days there are, so the last statement is its own.
		last := func(_ any, err error) []string {
			must(t, err)
			return engine.statements[len(engine.statements)-1:]
		}
		for _, file := range []struct {
			name, about string
			statements  []string
		}{
			{"days", "The days that wait to be rolled up. Every answer begins with this query, on its own range.", last(s.StaleDays(ctx))},
			{"totals", "People (key 0) and bots (key 1) over two days, of which the first is rolled up.", last(s.Totals(ctx, q))},
			{"totals_filtered", "The totals of links 3 and 7 in Germany. Text is written in hexadecimal: 4445 is DE.", last(s.Totals(ctx, filtered))},
			{"series", "A bucket for each of two days, of which the first is rolled up.", last(s.Series(ctx, q, edges))},
			{"volume", "A series of clicks alone, as the heatmap asks for it.", last(s.Volume(ctx, q, edges))},
			{"volume_by_link", "The sparklines of links 3 and 7 in Germany.", last(s.VolumeByLink(ctx, filtered, edges))},
			{"breakdown", "The top countries over two days, of which the first is rolled up.", last(s.Breakdown(ctx, q, clickstore.Grouping{By: "country", Limit: 10}))},
			{"breakdown_by_tag", "The top tags. The table given_0 is sent with the query, and pairs links with tags.",
				last(s.Breakdown(ctx, q, clickstore.Grouping{By: clickstore.ByTag, Limit: 10, Tags: []clickstore.Tagged{{Link: 3, Tag: "spring"}}}))},
			{"clicks", "The clicks of one day, as an export reads them.", last(nil, s.EachClick(ctx, q, nil))},
			{"tallies", "The totals of the links that were clicked on the second of two days.", last(s.Tallies(ctx, 1, edges[1:2], start))},
			{"rebuild", "Rolling up one day.", rebuild},
		} {
			text := "-- " + file.about + "\n"
			for _, sql := range file.statements {
				text += "\n" + strings.ReplaceAll(strings.TrimSpace(sql), "\t", "    ") + ";\n"
			}
			path := filepath.Join("testdata", dialect, file.name+".sql")
			if *update {
				must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)))
			}
			golden, err := os.ReadFile(path)
			must(t, err)
			expect(t, path, string(golden))(text, nil)
		}
	}
}
