package statsuite

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// warehouse is a table that a job keeps from the cursors of one export.
type warehouse struct {
	path, cursor string
	rows         map[string]harness.Object
}

func (w *warehouse) load(t *testing.T, c harness.Client) {
	reply := c.Call(t, http.MethodGet, w.path+"&format=ndjson&cursor="+w.cursor, nil).Expect(t, http.StatusOK)
	if w.cursor = reply.Header.Get("X-Next-Cursor"); w.cursor == "" {
		t.Fatal("the export gave no cursor")
	}
	for line := range bytes.Lines(reply.Body) {
		var row harness.Object
		harness.Must(t, json.Unmarshal(line, &row))
		key, _ := row["key"].(string)
		if w.rows[key] = row; row["deleted"] == true {
			delete(w.rows, key)
		}
	}
}

func nightly(t *testing.T, c harness.Client) {
	table := func(path string) *warehouse { return &warehouse{path: path, rows: map[string]harness.Object{}} }
	people, sales := table("/exports/clicks?traffic=human"), table("/exports/conversions?event=sale")
	await := func(what string, w *warehouse, rows int) {
		t.Helper()
		harness.Eventually(t, time.Minute, what, rows, func() int { w.load(t, c); return len(w.rows) })
	}
	await("no people", people, 0)
	await("no sales", sales, 0)
	campaign(t, c)
	await("imported people", people, 10)
	marked := harness.Decode[mark](t, c.Call(t, http.MethodPost, "/marks?"+march+"tag=spring", harness.Object{"as": "bot"}), http.StatusCreated)
	await("people after a mark", people, 4)
	c.Call(t, http.MethodDelete, "/marks/"+marked.ID, nil).Expect(t, http.StatusOK)
	await("people after it is undone", people, 10)

	_, ids := tracked(t, c, "shop", harness.London)
	sale := convert(t, c, harness.Object{"click_id": ids[0], "name": "sale", "amount": 10, "currency": "EUR"})
	await("a sale", sales, 1)
	await("people with the buyer", people, 11)
	clickKey, _ := sales.rows[sale.ID]["click_key"].(string)
	harness.Equal(t, "the link of the sale's click", people.rows[clickKey]["link_id"], sales.rows[sale.ID]["link_id"])
	c.Call(t, http.MethodDelete, "/conversions/"+sale.ID, nil).Expect(t, http.StatusNoContent)
	await("sales after a deletion", sales, 0)

	refusal := c.Call(t, http.MethodGet, "/exports/clicks?cursor="+people.cursor, nil)
	harness.Equal(t, "a cursor with another filter", harness.Decode[struct{ Code string }](t, refusal, http.StatusUnprocessableEntity).Code, "invalid_cursor")
	harness.Equal(t, "the refusal's cursor", refusal.Header.Get("X-Next-Cursor"), "")
	for _, kind := range []string{"clicks", "conversions"} {
		file := c.Call(t, http.MethodGet, "/exports/"+kind+"?format=parquet", nil).Expect(t, http.StatusOK)
		harness.Equal(t, kind+" as Parquet", []string{file.Header.Get("Content-Type"), string(file.Body[:4])}, []string{"application/vnd.apache.parquet", "PAR1"})
	}
}
