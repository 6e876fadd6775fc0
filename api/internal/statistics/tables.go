package statistics

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// table is a part of an export. Its columns are among those of the summary, which has them all.
type table struct {
	name    string
	columns []string
	// rows are made as they are written, since a series may have 50,000.
	rows iter.Seq[map[string]any]
}

var trafficLabels = map[clickstore.Traffic]string{clickstore.Human: "People", clickstore.Bots: "Bots", clickstore.All: "People and bots"}

// layOut turns a report into tables, the summary first.
func layOut(req stats.Request, report stats.Report, rates currency.Rates) []table {
	s := report.Summary
	total := map[string]any{"label": trafficLabels[cmp.Or(req.Traffic, clickstore.Human)], "bots": s.Bots}
	var compared *clickstore.Counts
	if s.Compared != nil {
		total["compared_bots"], compared = s.Compared.Bots, &s.Compared.Selected
	}
	measures := measureColumns(report)
	if rates.Currency != "" {
		measures = append(measures, "revenue_total")
	}
	bots := []string{"bots"}
	if compared != nil {
		for _, column := range measures {
			measures = append(measures, "compared_"+column)
		}
		bots = append(bots, "compared_bots")
	}
	summary := table{"summary", slices.Concat([]string{"label"}, measures, bots), slices.Values([]map[string]any{withCounts(rates, total, s.Selected, compared)})}

	series := table{name: "timeseries", columns: append([]string{"value", "label"}, measures...)}
	series.rows = rowsOf(report.Series, func(b stats.Bucket) map[string]any {
		var compared *clickstore.Counts
		if b.Compared != nil {
			compared = &b.Compared.Counts
		}
		return withCounts(rates, map[string]any{"value": b.Time, "label": b.Time.Format("2006-01-02 15:04")}, b.Counts, compared)
	})

	tables := []table{summary, series}
	for _, ranking := range report.Breakdowns {
		t := table{name: string(ranking.By), columns: series.columns}
		if ranking.By == clickstore.ByLink {
			t.columns = slices.Insert(slices.Clone(t.columns), 2, "title")
		}
		t.rows = rowsOf(ranking.Rows, func(r stats.Row) map[string]any {
			return withCounts(rates, map[string]any{"value": r.Value, "label": r.Label, "title": r.Title}, r.Counts, r.Compared)
		})
		tables = append(tables, t)
	}
	return append(tables, about(req, s, rates))
}

func rowsOf[T any](items []T, row func(T) map[string]any) iter.Seq[map[string]any] {
	return func(yield func(map[string]any) bool) {
		for _, item := range items {
			if !yield(row(item)) {
				return
			}
		}
	}
}

func measureColumns(report stats.Report) []string {
	revenue := map[string]int64{}
	for _, b := range report.Series {
		maps.Copy(revenue, b.Revenue)
		if b.Compared != nil {
			maps.Copy(revenue, b.Compared.Revenue)
		}
	}
	for s := &report.Summary; s != nil; s = s.Compared {
		maps.Copy(revenue, s.Selected.Revenue)
	}
	columns := []string{"clicks", "visitors", "conversions", "conversion_rate"}
	for _, code := range slices.Sorted(maps.Keys(revenue)) {
		columns = append(columns, "revenue_"+code)
	}
	return columns
}

func withCounts(rates currency.Rates, row map[string]any, counts clickstore.Counts, compared *clickstore.Counts) map[string]any {
	for prefix, c := range map[string]*clickstore.Counts{"": &counts, "compared_": compared} {
		if c == nil {
			continue
		}
		m := measuresOf(*c, rates)
		row[prefix+"clicks"], row[prefix+"visitors"] = m.Clicks, m.Visitors
		row[prefix+"conversions"], row[prefix+"conversion_rate"] = m.Conversions, m.ConversionRate
		if m.RevenueTotal != nil {
			row[prefix+"revenue_total"] = *m.RevenueTotal
		}
		for code, amount := range m.Revenue {
			row[prefix+"revenue_"+code] = amount
		}
	}
	return row
}

// about says what was asked, so that the file still makes sense once it has been passed on.
func about(req stats.Request, s stats.Summary, rates currency.Rates) table {
	var rows []map[string]any
	add := func(label string, value any) { rows = append(rows, map[string]any{"label": label, "value": value}) }
	addFilters := func(label string, filters []clickstore.Filter) {
		for _, f := range filters {
			verb := " is "
			if f.Exclude {
				verb = " is not "
			}
			// A workbook's cell holds 32,767 characters.
			add(label, fmt.Sprintf("%s%s%.10000s", f.Dimension, verb, strings.Join(f.Values, " or ")))
		}
	}
	add("From", s.Period.From)
	add("Until", s.Period.To)
	add("Time zone", s.Period.Zone.String())
	add("Traffic", string(cmp.Or(req.Traffic, clickstore.Human)))
	addFilters("Filter", req.Filters)
	addFilters("Compared segment", req.Versus)
	if req.ComparesPeriods() {
		add("Compared from", s.Compared.Period.From)
		add("Compared until", s.Compared.Period.To)
	}
	if rates.Currency != "" {
		add("Currency of revenue_total", rates.Currency)
		for _, code := range slices.Sorted(maps.Keys(s.Selected.Revenue)) {
			if rate, known := rates.Of[code]; known {
				add("Rate of "+code, rate)
			} else if code != rates.Currency {
				add("Rate of "+code, "missing")
			}
		}
	}
	add("Complete up to", s.AsOf.In(s.Period.Zone).Truncate(time.Second))
	return table{name: "about", columns: []string{"label", "value"}, rows: slices.Values(rows)}
}

func (t table) writeRows(w sheet.Writer, columns []string) error {
	cells := make([]any, len(columns))
	for row := range t.rows {
		row["table"] = t.name
		for i, column := range columns {
			cells[i] = row[column]
		}
		if err := w.Write(cells...); err != nil {
			return err
		}
	}
	return nil
}

func writeCSV(out io.Writer, tables []table) error {
	columns := append([]string{"table", "value", "label", "title"}, tables[0].columns[1:]...)
	w, err := sheet.NewWriter(out, sheet.CSV, columns)
	if err != nil {
		return err
	}
	defer w.Close()
	for _, t := range tables {
		if err := t.writeRows(w, columns); err != nil {
			return err
		}
	}
	return w.Finish()
}

func writeWorkbook(out io.Writer, tables []table) error {
	book := sheet.NewWorkbook(out)
	defer book.Close()
	for _, t := range tables {
		if err := book.AddSheet(t.name, t.columns); err != nil {
			return err
		}
		if err := t.writeRows(book, t.columns); err != nil {
			return err
		}
	}
	return book.Finish()
}
