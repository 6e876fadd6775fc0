package transfer_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

func TestDuckDBReadsParquetExportsWithTheirTypes(t *testing.T) {
	in := newInstall(t)
	db, err := sql.Open("duckdb", "?threads=1")
	in.must(err)
	defer db.Close()
	// ask runs a query on an export, which it knows as $file.
	ask := func(rows transfer.Rows, queries ...string) (answers []string) {
		t.Helper()
		export, err := in.prepare(rows)
		in.must(err)
		file, err := os.Create(filepath.Join(t.TempDir(), "rows.parquet"))
		in.must(err)
		in.must(errors.Join(export.Write(t.Context(), sheet.Parquet, file), file.Close()))
		answers = make([]string, len(queries))
		for i, query := range queries {
			in.must(db.QueryRowContext(t.Context(), strings.ReplaceAll(query, "$file", "'"+file.Name()+"'")).Scan(&answers[i]))
		}
		return answers
	}
	clicks := transfer.Rows{Kind: transfer.Clicks, Cursor: transfer.Start}
	in.equal("an empty file", ask(clicks, "SELECT count(key) FROM $file"), []string{"0"})

	id := in.addLink("spring")
	stored := make([]clickstore.Click, 33_000)
	for i := range stored {
		stored[i] = clickstore.Click{Workspace: in.actor.Workspace, Link: id, ID: uint64(i), Time: march.Add(time.Duration(i) * time.Millisecond), UTMCampaign: "=春节"}
	}
	in.must(in.clicks.Insert(t.Context(), stored))
	in.equal("clicks", ask(clicks,
		"SELECT concat_ws(' ', count(DISTINCT key), epoch_ms(max(time)), min(slug), min(utm_campaign), bool_or(deleted), typeof(min(time))) FROM $file",
		"SELECT count(DISTINCT row_group_id) FROM parquet_metadata($file)",
	), []string{"33000 1740787232999 spring =春节 false TIMESTAMP WITH TIME ZONE", "2"})

	var file strings.Builder
	in.must(in.transfer.ExportClicks(t.Context(), clickstore.Query{Workspace: in.actor.Workspace, From: march, To: march.Add(time.Millisecond)}, sheet.Parquet, &file))
	_, err = in.run(transfer.Clicks, file.String(), transfer.Options{})
	in.contains(fmt.Sprint(err), "Parquet, which cannot be imported")

	signup := saleOn(stored[0], 3, "signup", "", 0)
	signup.Currency = ""
	in.must(errors.Join(in.sell(saleOn(stored[0], 1, "sale", "ann", 99_999_999_999_999)), in.sell(saleOn(stored[0], 2, "refund", "ann", -2_900)), in.sell(signup)))
	in.equal("conversions", ask(transfer.Rows{Kind: transfer.Conversions},
		"SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE FROM $file)",
		"SELECT concat_ws(' ', count(*), count(amount), count(customer_id), sum(amount), min(short_url)) FROM $file",
	), []string{
		"id VARCHAR, created_at TIMESTAMP WITH TIME ZONE, name VARCHAR, amount DECIMAL(18,4), currency VARCHAR, external_id VARCHAR, " +
			"customer_id VARCHAR, clicked_at TIMESTAMP WITH TIME ZONE, link_id VARCHAR, short_url VARCHAR",
		"3 2 2 9999999999.7099 https://hop.test/spring",
	})
}
