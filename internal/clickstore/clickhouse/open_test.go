package clickhouse

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"
)

func TestTheAddressCarriesPasswordAndTLS(t *testing.T) {
	options, err := parse("clickhouse://ann:p%40ss%2F@db.example:9440/clicks?secure=true&async_insert=1")
	if err != nil {
		t.Fatal(err)
	}
	if auth := options.Auth; auth.Username != "ann" || auth.Password != "p@ss/" || auth.Database != "clicks" {
		t.Errorf("signs in with %+v", auth)
	}
	if options.TLS == nil || options.TLS.InsecureSkipVerify {
		t.Error("the server's certificate is not checked")
	}
	if options.Settings["async_insert"] != 0 {
		t.Error("the address can turn on inserts that return before they are stored")
	}
}

func TestABadAddressIsRefusedWithoutItsPassword(t *testing.T) {
	for _, url := range []string{
		"db.example:9000", "clickhouse://ann:secret%zz@db.example:9000/x", "clickhouse://ann:secret/1@db.example:9000/x",
		"http://ann:secret@db.example:8123/x", "clickhouse://ann:secret@db.example:9000/a`b",
	} {
		if _, err := parse(url); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gives %v", url, err)
		}
	}
}

func TestAMissingServerIsAwaitedByName(t *testing.T) {
	// This listener hangs up on everyone, as a server does that is still starting.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	go func() {
		defer cancel()
		for range 3 {
			if conn, err := listener.Accept(); err == nil {
				conn.Close()
			}
		}
	}()
	var log bytes.Buffer
	_, err = Open(ctx, "clickhouse://ann:secret@"+listener.Addr().String()+"/x", slog.New(slog.NewTextHandler(&log, nil)))
	if err == nil || !strings.Contains(log.String(), "waiting for ClickHouse at "+listener.Addr().String()) || strings.Contains(log.String()+err.Error(), "secret") {
		t.Errorf("got %v, and the log %s", err, &log)
	}
}
