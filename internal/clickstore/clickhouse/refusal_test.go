package clickhouse

import (
	"context"
	"encoding/binary"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"
)

func TestAnAddressThatWouldShowOnlySomeClicksIsRefused(t *testing.T) {
	for address, cause := range map[string]string{
		"127.0.0.1:1,127.0.0.1:2/x":                      "2 servers",
		"127.0.0.1:1/x?alt_hosts=127.0.0.1:2":            "2 servers",
		"127.0.0.1:1/x?hosts=127.0.0.1:2,127.0.0.1:3":    "3 servers",
		"127.0.0.1:1/x?timeout_overflow_mode=break":      "timeout_overflow_mode",
		"127.0.0.1:1/x?group_by_overflow_mode=any":       "group_by_overflow_mode",
		"127.0.0.1:1/x?limit=100":                        "limit",
		"127.0.0.1:1/x?additional_result_filter=false":   "additional_result_filter",
		"127.0.0.1:1,127.0.0.1:1/x":                      "",
		"[::1]:1/x?read_overflow_mode=throw&limit=0":     "",
		"127.0.0.1:1/x?max_threads=2&max_rows_to_read=9": "",
	} {
		_, err := parse("clickhouse://ann:secret@" + address)
		if (err == nil) != (cause == "") || err != nil && (!strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%s gives %v", address, err)
		}
	}
}

// greetAs listens like a ClickHouse of some version that can only greet and answer pings.
func greetAs(t *testing.T, major, minor uint64) string {
	const hello, pong, revision = 0, 4, 54401
	text := func(to []byte, s string) []byte { return append(binary.AppendUvarint(to, uint64(len(s))), s...) }
	greeting := text([]byte{hello}, "ClickHouse")
	for _, number := range []uint64{major, minor, revision} {
		greeting = binary.AppendUvarint(greeting, number)
	}
	greeting = append(text(text(greeting, "UTC"), "old"), 5) // The zone, the name and the patch version.

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				for reply := greeting; ; reply = []byte{pong} {
					if _, err := conn.Read(make([]byte, 4096)); err != nil {
						return
					}
					_, _ = conn.Write(reply) // The next read fails too.
				}
			}()
		}
	}()
	return listener.Addr().String()
}

func TestAnOldServerEndsTheStartWithBothVersions(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := Open(ctx, "clickhouse://"+greetAs(t, 24, 3)+"/x", slog.New(slog.DiscardHandler))
	if err == nil || ctx.Err() != nil || !strings.Contains(err.Error(), "its version is 24.3.5, and Hoptrail needs 24.4 or later") {
		t.Errorf("got %v", err)
	}
}
