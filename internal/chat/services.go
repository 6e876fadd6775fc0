// Package chat delivers the outbox's messages to Slack, Discord, Feishu, DingTalk and WeCom, as text for people.
package chat

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

type object = map[string]any

// service holds one chat's rules.
type service struct {
	name string
	// gap keeps a little under its rate limit, and bytes under its limit on a text.
	gap    time.Duration
	bytes  int
	escape func(string) string
	// request returns the body for a text, and the parameters to add to the URL.
	request func(text, secret string, now time.Time) (object, url.Values)
	// signed says that the service can give a secret to sign with.
	signed bool
	// rests holds the codes by which it says "too fast" inside a 200, and how long it then refuses.
	rests map[int]time.Duration
}

// A preview of a short link would be a click, so each service that can is told to make none.
var services = []service{
	{name: "slack", gap: 1100 * time.Millisecond, bytes: 3000, escape: escapeSlack, request: func(text, _ string, _ time.Time) (object, url.Values) {
		return object{"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false}, nil
	}},
	{name: "discord", gap: 2100 * time.Millisecond, bytes: 2000, escape: escapeDiscord, request: func(text, _ string, _ time.Time) (object, url.Values) {
		const suppressEmbeds = 4
		// Without wait, Discord answers before it knows whether the message was saved.
		return object{"content": text, "allowed_mentions": object{"parse": []string{}}, "flags": suppressEmbeds}, url.Values{"wait": {"true"}}
	}},
	{name: "feishu", gap: time.Second, bytes: 6000, escape: escapeTags, request: feishu, signed: true, rests: map[int]time.Duration{11232: time.Minute}},
	{
		name: "dingtalk", gap: 3200 * time.Millisecond, bytes: 4000, escape: escapeTags, request: dingTalk, signed: true,
		rests: map[int]time.Duration{130101: 10 * time.Minute, 410100: 10 * time.Minute},
	},
	{name: "wecom", gap: 3200 * time.Millisecond, bytes: 2048, escape: escapeTags, request: weCom, rests: map[int]time.Duration{45009: time.Minute}},
}

func feishu(text, secret string, now time.Time) (object, url.Values) {
	body := object{"msg_type": "text", "content": object{"text": text}}
	if seconds := strconv.FormatInt(now.Unix(), 10); secret != "" {
		body["timestamp"], body["sign"] = seconds, sign(seconds+"\n"+secret, "")
	}
	return body, nil
}

func dingTalk(text, secret string, now time.Time) (object, url.Values) {
	body, parameters := weCom(text, secret, now)
	if millis := strconv.FormatInt(now.UnixMilli(), 10); secret != "" {
		parameters = url.Values{"timestamp": {millis}, "sign": {sign(secret, millis+"\n"+secret)}}
	}
	return body, parameters
}

func weCom(text, _ string, _ time.Time) (object, url.Values) {
	return object{"msgtype": "text", "text": object{"content": text}}, nil
}

func sign(key, message string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// Lookup reports whether a format is a chat's, and whether that chat can sign with a secret of its own.
func Lookup(format string) (isChat, signed bool) {
	for _, s := range services {
		if s.name == format {
			return true, s.signed
		}
	}
	return false, false
}

// Poster sends to chats.
type Poster struct {
	Client    *fetch.Client
	Directory func(context.Context) (*link.Directory, error)
	Now       func() time.Time
}

// Formats returns a format for each chat.
func (p Poster) Formats() (formats []outbox.Format) {
	for _, s := range services {
		send := func(ctx context.Context, to outbox.Receiver, messages []outbox.Message) outbox.Outcome {
			return p.send(ctx, s, to, messages)
		}
		formats = append(formats, outbox.Format{Name: s.name, Gap: s.gap, Send: send})
	}
	return formats
}

func (p Poster) send(ctx context.Context, s service, to outbox.Receiver, messages []outbox.Message) outbox.Outcome {
	directory, err := p.Directory(ctx)
	if err != nil {
		return outbox.Outcome{Err: outbox.ErrOurs}
	}
	text, taken := s.fit(writer{directory, to.Language}, messages)
	body, parameters := s.request(text, to.Secret, p.Now())
	encoded, _ := json.Marshal(body) // It holds only texts, numbers and lists.
	o := outbox.Post(ctx, p.Client, to.Webhook, withParameters(to.URL, parameters), nil, encoded)
	o.Left = len(messages) - taken

	// Feishu, DingTalk and WeCom refuse with a 200 and a code.
	var answer struct{ Code, ErrCode int }
	if o.Err == nil && s.rests != nil && json.Unmarshal([]byte(o.Answer), &answer) == nil {
		if code := cmp.Or(answer.Code, answer.ErrCode); code != 0 {
			o.Err, o.Rest = fmt.Errorf("the chat refused the message with the code %d", code), s.rests[code]
		}
	}
	return o
}

// fit returns the text of as many of the first messages as the service takes at once. One that is too long alone is cut.
func (s service) fit(w writer, messages []outbox.Message) (text string, taken int) {
	for taken = len(messages); ; taken = taken * 3 / 4 {
		if text = s.escape(w.text(messages[:taken])); len(text) <= s.bytes {
			return text, taken
		}
		if taken == 1 {
			return cut(text, s.bytes), 1
		}
	}
}

func withParameters(address string, parameters url.Values) string {
	parsed, err := url.Parse(address)
	if err != nil || len(parameters) == 0 {
		return address
	}
	query := parsed.Query()
	for name, values := range parameters {
		query[name] = values
	}
	parsed.RawQuery = query.Encode()
	return parsed.String()
}
