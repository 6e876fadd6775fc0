// Package app builds the stores and services of one process, and runs it: as a role that serves, or as a command that
// works on the stores and exits. It is the only package that picks adapters.
package app

import (
	"fmt"
	"io"
	"log/slog"
	"math"

	"github.com/dustin/go-humanize"
)

// Settings are all that a process is told. docs/settings.md explains them, under the names of their flags.
type Settings struct {
	Data     string
	Logs     io.Writer
	LogLevel slog.Level
	// Memory is the whole process's budget, or 0 for what the cgroup or the machine has.
	Memory ByteSize
	MySQL  string
	// Existing refuses stores that are not there, since opening a mistyped folder or database would make empty ones.
	Existing bool
	// Adopt names the parts that are taken over although they are missing or another install's.
	Adopt []string
	// restoring skips the checks of identity, since the archive brings its own.
	restoring bool

	GeoIP                   []string
	MaxMindKey, GeoIPMirror string
	GeoIPUpdate             bool
	// RatesURL stands in for the European Central Bank's file of rates.
	RatesURL      string
	InitialAPIKey string
	// OutboundAllow names the private networks that a URL which a member typed may lead to.
	OutboundAllow []string

	Addresses  AddressSettings
	HTTPS      HTTPSSettings
	ClickStore ClickStoreSettings
	Kafka      KafkaSettings
	Redis      RedisSettings
	Redirector RedirectorSettings
	Collector  CollectorSettings
	Backup     BackupSettings
	Links      LinksSettings
	OIDC       OIDCSettings
	Mail       MailSettings
	Alerts     AlertSettings
}

// onServers reports whether both stores are on servers, so that other processes may be using them.
func (s Settings) onServers() bool { return s.MySQL != "" && s.ClickStore.ClickHouse != "" }

// ByteSize is a setting such as 512MB or 4GiB.
type ByteSize int64

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *ByteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size < 1000 || size > math.MaxInt64 {
		return fmt.Errorf("%q is not a size of 1KB or more, such as 512MB or 4GiB", text)
	}
	*b = ByteSize(size)
	return nil
}
