package exchange

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

const daily = `<?xml version="1.0" encoding="UTF-8"?>
<gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01" xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref">
	<gesmes:subject>Reference rates</gesmes:subject>
	<Cube><Cube time='2026-03-02'><Cube currency='USD' rate='1.2'/><Cube currency='JPY' rate='180'/></Cube></Cube>
</gesmes:Envelope>`

func TestRatesAreFetchedOnlyWhenChosenOnceADayAndOutlastAFailure(t *testing.T) {
	var requests atomic.Int64
	answers := []string{daily, "<html>Down for maintenance</html>", strings.Replace(daily, "'1.2'", "'0'", 1), strings.Replace(daily, "'1.2'", "'1.8'", 1)}
	bank := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, answers[requests.Add(1)-1])
	}))
	defer bank.Close()
	store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links"))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	job, start := Job(store, bank.URL), time.Now()

	type rates = map[string]float64
	typed := rates{"JPY": 0.01, "TWD": 0.03}
	fetched := rates{"EUR": 1.2, "JPY": 0.0066666667, "TWD": 0.03}
	for _, step := range []struct {
		name     string
		change   currency.Change
		after    time.Duration
		requests int64
		fails    bool
		want     rates
	}{
		{"typed rates", currency.Change{Currency: new("USD"), Rates: typed}, 0, 0, false, typed},
		{"the bank is chosen", currency.Change{Source: new(currency.ECB)}, 0, 1, false, fetched},
		{"the same day", currency.Change{}, 23 * time.Hour, 1, false, fetched},
		{"a page that is no rates", currency.Change{}, 25 * time.Hour, 2, true, fetched},
		{"a minute later", currency.Change{}, 25*time.Hour + time.Minute, 2, true, fetched},
		{"a rate of zero", currency.Change{}, 26 * time.Hour, 3, true, fetched},
		{"new rates", currency.Change{}, 27 * time.Hour, 4, false, rates{"EUR": 1.8, "JPY": 0.01, "TWD": 0.03}},
		{"a currency that the bank lacks", currency.Change{Currency: new("TWD"), Rates: rates{"USD": 32}}, 28 * time.Hour, 4, false, rates{"USD": 32}},
		{"typed again", currency.Change{Source: new(currency.Typed)}, 99 * time.Hour, 4, false, rates{"USD": 32}},
	} {
		if err := store.ChangeCurrency(t.Context(), 1, step.change); err != nil {
			t.Fatal(err)
		}
		failure := job.Run(t.Context(), start.Add(step.after))
		settings, reference, err := store.Currency(t.Context(), 1)
		if got := settings.Rates(reference).Of; err != nil || (failure != nil) != step.fails || requests.Load() != step.requests || !maps.Equal(got, step.want) {
			t.Fatalf("%s: %v after %d requests (%v, %v), want %v after %d", step.name, got, requests.Load(), failure, err, step.want, step.requests)
		}
	}
}
