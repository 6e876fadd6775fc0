package chat

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

var directory = link.NewDirectory(link.Origin{Scheme: "https", Host: "hop.example"}, []link.Domain{{ID: link.DefaultDomain}})

func message(t outbox.Type, slug, title string, data any) outbox.Message {
	l := &link.Link{Domain: link.DefaultDomain, Slug: slug, Settings: link.Settings{Title: title, URL: "https://example.com/"}}
	m, _ := outbox.Event{Type: t, Subject: outbox.Subject{Link: l}, Data: data}.Message(outbox.Queue{})
	return m
}

func alert(text string) outbox.Message {
	return outbox.Message{Type: outbox.Alert, Subject: outbox.Subject{Text: outbox.Text{English: text}}}
}

// post sends one alert to a chat on loopback, and returns the query and the body that arrived.
func post(t *testing.T, format, answer string) (string, outbox.Outcome) {
	var request string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request = r.URL.RawQuery + " " + string(body)
		fmt.Fprint(w, answer)
	}))
	defer server.Close()
	guard, _ := fetch.ParseGuard([]string{"127.0.0.1"})
	p := Poster{
		Client: fetch.New(guard), Now: func() time.Time { return time.Unix(1700000000, 0) },
		Directory: func(context.Context) (*link.Directory, error) { return directory, nil },
	}
	for _, f := range p.Formats() {
		if f.Name == format {
			o := f.Send(t.Context(), outbox.Receiver{Webhook: outbox.Webhook{URL: server.URL + "?key=k", Secret: "SEC1"}}, []outbox.Message{alert("Hi")})
			return request, o
		}
	}
	panic(format)
}

func TestEachChatGetsItsOwnBodyAndSignature(t *testing.T) {
	// The signatures were worked out with Python's hmac.
	for format, want := range map[string]string{
		"slack":    `key=k {"mrkdwn":false,"text":"Hoptrail\nHi","unfurl_links":false,"unfurl_media":false}`,
		"discord":  `key=k&wait=true {"allowed_mentions":{"parse":[]},"content":"Hoptrail\nHi","flags":4}`,
		"feishu":   `key=k {"content":{"text":"Hoptrail\nHi"},"msg_type":"text","sign":"s3Va4ru9IQUY6HTJcYx7OEVyXl0V0S/y32v4ZbfOHCI=","timestamp":"1700000000"}`,
		"dingtalk": `key=k&sign=ukR4%2BWoOOBTGaOauYqugxVrMSFyr92q4hPxJxuOkiio%3D&timestamp=1700000000000 {"msgtype":"text","text":{"content":"Hoptrail\nHi"}}`,
		"wecom":    `key=k {"msgtype":"text","text":{"content":"Hoptrail\nHi"}}`,
	} {
		if got, o := post(t, format, `{"code":0,"errcode":0}`); got != want || o.Err != nil {
			t.Errorf("%s got %s and gave %v, want %s", format, got, o.Err, want)
		}
	}
}

func TestARefusalInsideA200IsAFailure(t *testing.T) {
	for _, c := range []struct {
		format, answer string
		rest           time.Duration
	}{
		{"feishu", `{"code":19021,"msg":"sign match fail"}`, 0}, {"feishu", `{"code":11232}`, time.Minute},
		{"dingtalk", `{"errcode":310000}`, 0}, {"dingtalk", `{"errcode":130101}`, 10 * time.Minute}, {"wecom", `{"errcode":45009}`, time.Minute},
	} {
		if _, o := post(t, c.format, c.answer); o.Err == nil || o.Rest != c.rest || o.Answer != c.answer {
			t.Errorf("%s answering %s gave %+v", c.format, c.answer, o)
		}
	}
}

func TestATitleStaysTextAndMentionsNobody(t *testing.T) {
	title := "<!channel> <@U1>\n@everyone <at user_id=\"all\"> [a](b) *b*"
	for _, s := range services {
		want := "＜!channel＞ ＜@·U1＞ @·everyone ＜at user_id=\"all\"＞ [a] (b) *b*"
		switch s.name {
		case "slack":
			want = "&lt;!channel&gt; &lt;@·U1&gt; @·everyone &lt;at user_id=\"all\"&gt; [a](b) *b*"
		case "discord":
			want = `\<!channel\> \<@·U1\> @·everyone \<at user\_id="all"\> \[a\](b) \*b\*`
		}
		want = "Hoptrail\nLink deleted: " + strings.ReplaceAll(want, "·", "\u200b") + " https://hop.example/a_b"
		if got, _ := s.fit(writer{directory, "en"}, []outbox.Message{message(outbox.LinkDeleted, "a_b", title, nil)}); got != want {
			t.Errorf("%s: %q, want %q", s.name, got, want)
		}
	}
}

func TestGatheredEventsAreSummedUpInTheWorkspacesLanguage(t *testing.T) {
	var counts Clicks
	for i := range 7 {
		counts.Items = append(counts.Items, LinkClicks{ShortURL: fmt.Sprint("s/", i), Clicks: int64(100 * i), Bots: 1})
	}
	clicks := message(outbox.Click, "", "", counts)
	again := message(outbox.Click, "", "", counts)
	refund := message(outbox.Conversion, "shop", "", nil)
	refund.Conversion = &record.Entry{Conversion: clickstore.Conversion{Name: "refund", Amount: -12_345_000, Currency: "EUR"}}
	messages := []outbox.Message{clicks, refund, again, message(outbox.LinkCreated, "new", "Menu", outbox.LinkChange{Actor: "Ada"})}
	for range 6 {
		messages = append(messages, message(outbox.LinkDeleted, "old", "", nil))
	}
	for language, want := range map[string]string{
		"en": "4,200 clicks, 14 by bots\n• 1,200 clicks · s/6\n• 1,000 clicks · s/5\n• 800 clicks · s/4\n• 600 clicks · s/3\n• 400 clicks · s/2\n• 200 clicks · other links\n" +
			"Refund: refund -1,234.50 EUR · https://hop.example/shop\nNew link: Menu https://hop.example/new · by Ada · → https://example.com/\n6 links deleted, among them:",
		"zh": "4,200 次点击，其中机器人 14 次\n• 1,200 次点击 · s/6\n• 1,000 次点击 · s/5\n• 800 次点击 · s/4\n• 600 次点击 · s/3\n• 400 次点击 · s/2\n• 200 次点击 · 其他链接\n" +
			"退款：refund -1,234.50 EUR · https://hop.example/shop\n新建链接：Menu https://hop.example/new · 操作者：Ada · → https://example.com/\n删除了 6 条链接，其中有：",
	} {
		want = "Hoptrail\n" + want + strings.Repeat("\n• https://hop.example/old", 5)
		if got := (writer{directory, language}).text(messages); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestWhatDoesNotFitWaitsAndNoTextIsTooLong(t *testing.T) {
	for _, s := range services {
		waiting := []outbox.Message{alert(strings.Repeat("<长", 5000))}
		for i := range 150 {
			waiting = append(waiting, alert(fmt.Sprint("提醒 ", i, strings.Repeat("&", 20))))
		}
		told := 0
		for len(waiting) > 0 {
			text, taken := s.fit(writer{directory, "zh"}, waiting)
			if len(text) > s.bytes || !utf8.ValidString(text) {
				t.Fatalf("%s was sent %d bytes: %q", s.name, len(text), text)
			}
			told, waiting = told+strings.Count(text, "提醒"), waiting[taken:]
		}
		if told != 150 {
			t.Errorf("%s was told of %d alerts", s.name, told)
		}
	}
}

func TestAGuardedDestinationIsNotPosted(t *testing.T) {
	locked, limited := message(outbox.LinkCreated, "locked", "", nil), message(outbox.LinkCreated, "once", "", nil)
	locked.Link.PasswordHash, limited.Link.MaxClicks = "set", 1
	want := "Hoptrail\nNew link: https://hop.example/locked\nNew link: https://hop.example/once"
	if got := (writer{directory, "en"}).text([]outbox.Message{locked, limited}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
