package clickhouse

import "github.com/hoptrail/hoptrail/internal/clickstore"

// Dialect returns how ClickHouse spells what DuckDB spells otherwise.
func Dialect() clickstore.Dialect {
	return clickstore.Dialect{
		Final:   " FINAL",
		Roughly: "indexHint(%s)",
		Now:     "toUnixTimestamp64Milli(now64(3))",
		Divide:  "intDiv(%s, %d)",
		BitAnd:  "bitAnd(%s, %d)",
		Unhex:   "unhex(%s)",
		Matches: "match(%s, %s)",
		Join:    "arrayStringConcat(groupArray(%s), ' ')",
		Shared:  true,
		Changes: changeClock(),

		LastUnfinished: "arrayMax((began, still_open) -> if(still_open > 0, began, 0), sumMap(open_writes).1, sumMap(open_writes).2)",
	}
}
