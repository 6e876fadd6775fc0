package clickhouse

import "github.com/hoptrail/hoptrail/internal/clickstore"

// Dialect returns how ClickHouse spells what DuckDB spells otherwise.
func Dialect() clickstore.Dialect {
	return clickstore.Dialect{
		Final:   " FINAL",
		Now:     "toUnixTimestamp64Milli(now64(3))",
		Divide:  "intDiv(%s, %d)",
		Unhex:   "unhex(%s)",
		Matches: "match(%s, %s)",
		Join:    "arrayStringConcat(groupArray(%s), ' ')",
		Shared:  true,
	}
}
