package clickhouse

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// refuseSplit refuses an address with which an answer could hold only some of the clicks, and look whole.
func refuseSplit(options *ch.Options) error {
	// The driver also takes servers from the parameters hosts and alt_hosts.
	if servers := slices.Compact(slices.Sorted(slices.Values(options.Addr))); len(servers) > 1 {
		return fmt.Errorf("the ClickHouse address names %d servers, and must name one: each could hold and show only some of the clicks. "+
			"To use several, give --clickhouse-cluster", len(servers))
	}
	for _, name := range slices.Sorted(maps.Keys(options.Settings)) {
		if dropsRows(name, fmt.Sprint(options.Settings[name])) {
			return fmt.Errorf("the ClickHouse address sets %s, with which queries would leave out clicks without an error: remove it", name)
		}
	}
	return nil
}

// dropsRows reports whether a setting of ClickHouse makes it cut a result short where it would otherwise fail or go on.
func dropsRows(name, value string) bool {
	switch name {
	case "limit", "offset":
		return value != "0"
	case "additional_table_filters", "additional_result_filter":
		return true
	}
	return strings.Contains(name, "overflow_mode") && value != "throw"
}
