package mail

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"mime"
	"net"
	netmail "net/mail"
	"net/textproto"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/outbox"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyAServerOnThisMachineIsUnencryptedUnlessTheURLSaysSo(t *testing.T) {
	for url, want := range map[string]string{
		"smtp://ada:p%2Fw@mail.example":   "mail.example:587 starttls",
		"smtps://mail.example":            "mail.example:465 tls",
		"mail.example:465":                "mail.example:465 tls",
		"smtp://relay:25?tls=false":       "relay:25 plain",
		"127.0.0.1:1025":                  "127.0.0.1:1025 plain",
		"smtp://localhost?tls=true":       "localhost:587 starttls",
		"smtp://a:secret@relay?tls=false": "unencrypted",
		"smtp://a:secret/1@mail.example":  "%2F",
		"https://mail.example":            "must look like",
		"smtp://mail.example:70000":       "must look like",
		"smtp://mail.example?ssl=1":       "only options",
		"":                                "needs both",
	} {
		s, err := NewServer(Settings{SMTP: url, From: "links@example.com"})
		got := fmt.Sprint(err)
		if err == nil {
			got = s.Address() + " " + map[[2]bool]string{{true, false}: "tls", {false, true}: "starttls", {}: "plain"}[[2]bool{s.wrapped, s.startTLS}]
		}
		if !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func TestWhatUsersTypedStaysTextInHeadersAndInThePage(t *testing.T) {
	s, err := NewServer(Settings{SMTP: "localhost", From: "links@example.com"})
	must(t, err)
	typed := "春 <b>sale</b>\r\nBcc: eve@example.com =?utf-8?q?x?="
	letter := Letter{Subject: typed, Parts: []Part{{Title: typed, Text: typed, Rows: []Row{{typed, typed, typed}}}}, Footer: typed}
	message, err := s.compose(outbox.Message{ID: "msg_1", Address: "ada@example.com"}, letter)
	must(t, err)
	var raw bytes.Buffer
	_, err = message.WriteTo(&raw)
	must(t, err)
	parsed, err := netmail.ReadMessage(&raw)
	must(t, err)
	subject, err := new(mime.WordDecoder).DecodeHeader(parsed.Header.Get("Subject"))
	must(t, err)
	if subject != "春 <b>sale</b> Bcc: eve@example.com = ?utf-8?q?x?=" || parsed.Header.Get("Bcc") != "" || parsed.Header.Get("Message-ID") != "<msg_1@example.com>" {
		t.Errorf("the subject is %q in %v", subject, parsed.Header)
	}
	if page, err := letter.html(); err != nil || strings.Contains(page, "<b>") {
		t.Errorf("%v in %s", err, page)
	}
}

// scripted returns a server on loopback that gives one command its own answer, and agrees to the others. An empty
// answer is never sent.
func scripted(t *testing.T, command, answer string) *Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		defer connection.Close()
		talk := textproto.NewConn(connection)
		for reply := "220 ready"; ; {
			if reply != "" {
				_ = talk.PrintfLine("%s", reply)
			}
			line, err := talk.ReadLine()
			if err != nil {
				return
			}
			if reply = "250 ok"; strings.HasPrefix(line, command) {
				reply = answer
			} else if line == "DATA" {
				_ = talk.PrintfLine("354 go on")
				_, _ = talk.ReadDotBytes()
			}
		}
	}()
	s, err := NewServer(Settings{SMTP: listener.Addr().String(), From: "links@example.com"})
	must(t, err)
	return s
}

func TestALetterIsTriedAgainOnlyIfThatCanHelp(t *testing.T) {
	for _, c := range []struct {
		command, answer string
		expires         time.Time
		failed, final   bool
	}{
		{command: "RCPT", answer: "451 later", failed: true},
		{command: "RCPT", answer: "550 no such mailbox", failed: true, final: true},
		{command: "MAIL", answer: "550 sender not verified", failed: true},
		{command: "RSET", answer: "421 closing"},
		{command: "QUIT", answer: "221 bye", expires: time.Now().Add(-time.Second), failed: true, final: true},
	} {
		data, err := json.Marshal(Letter{Subject: "Hello", Expires: c.expires})
		must(t, err)
		o := scripted(t, c.command, c.answer).send(t.Context(), outbox.Message{ID: "msg_1", Address: "ada@example.com", Data: data})
		if (o.Err != nil) != c.failed || o.Final != c.final {
			t.Errorf("%+v: got %+v", c, o)
		}
	}
}

func TestACheckEndsWithItsContextWhenTheServerHangs(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := scripted(t, "EHLO", "").Check(ctx); err == nil || !strings.Contains(err.Error(), "deadline exceeded") {
		t.Errorf("got %v", err)
	}
}
