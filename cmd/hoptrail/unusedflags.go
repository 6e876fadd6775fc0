package main

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

const (
	downloadFlagNames = " maxmind-key geoip-mirror"
	duckDBFlagNames   = " duckdb-memory duckdb-threads"
	servingFlagNames  = " admin-listen admin-url trusted-proxies"
	linkFlagNames     = " code-strategy code-alphabet code-length code-salt default-ttl allowed-schemes"
)

// unusedFlags are those that come to a command in a group with others, and change nothing that it does.
var unusedFlags = map[string]string{
	"redirector":     "kafka-group",
	"collector":      duckDBFlagNames,
	"api":            duckDBFlagNames,
	"demo":           "geoip" + downloadFlagNames,
	"import links":   "geoip" + downloadFlagNames + servingFlagNames,
	"import clicks":  downloadFlagNames + servingFlagNames + linkFlagNames,
	"export":         "geoip" + downloadFlagNames + servingFlagNames + linkFlagNames,
	"backup":         downloadFlagNames,
	"restore":        "geoip" + downloadFlagNames,
	"reset-password": "geoip" + downloadFlagNames,
}

// hideUnusedFlags leaves them out of the help. They are still accepted, so a script may pass the server's flags.
func hideUnusedFlags(k *kong.Kong) error {
	for _, command := range k.Model.Leaves(true) {
		unused := strings.Fields(unusedFlags[command.Path()])
		for _, flag := range command.Flags {
			flag.Hidden = flag.Hidden || slices.Contains(unused, flag.Name)
		}
	}
	return nil
}
