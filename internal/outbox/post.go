package outbox

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/fetch"
)

// shortestSecret is the length from which a part of a URL may be a token, and is kept out of the log.
const shortestSecret = 8

// Post sends JSON to a webhook, at an address that is its URL or that with more parameters. Only a 2xx is a success.
func Post(ctx context.Context, client *fetch.Client, to Webhook, address string, header http.Header, body []byte) Outcome {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return Outcome{Err: errors.New("the webhook's URL cannot be read"), Final: true}
	}
	if header != nil {
		request.Header = header
	}
	request.Header.Set("Content-Type", "application/json")
	answer, err := client.Do(request, fetch.Limits{Time: TryLimit, Bytes: 16 << 10})
	if err != nil {
		return Outcome{Err: errors.New(withoutSecrets(err.Error(), to.Secret, request.URL))}
	}
	o := Outcome{Status: answer.Status, Answer: withoutSecrets(string(answer.Body), to.Secret, request.URL), Gone: answer.Status == http.StatusGone}
	switch answer.Status / 100 {
	case 2:
		return o
	case 3:
		o.Err = fmt.Errorf("the receiver answered %d, and redirects are not followed", answer.Status)
	default:
		o.Err = fmt.Errorf("the receiver answered %d", answer.Status)
	}
	if answer.Status == http.StatusTooManyRequests || answer.Status == http.StatusServiceUnavailable {
		o.Rest = RetryAfter(answer.Header.Get("Retry-After"))
	}
	return o
}

// RetryAfter reads the header of that name: seconds, which Discord gives with a fraction, or a date.
func RetryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, longestRest.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}

// withoutSecrets takes the tokens out of a text, since an error page often repeats the address that was asked for.
func withoutSecrets(text, secret string, address *url.URL) string {
	password, _ := address.User.Password()
	parts := append(strings.Split(address.Path+"/"+address.EscapedPath(), "/"), secret, password)
	if address.User != nil {
		// A receiver may repeat the Authorization header, in which the password travels.
		parts = append(parts, base64.StdEncoding.EncodeToString([]byte(address.User.Username()+":"+password)))
	}
	for _, values := range address.Query() {
		for _, value := range values {
			parts = append(parts, value, url.QueryEscape(value))
		}
	}
	for _, part := range parts {
		if len(part) >= shortestSecret {
			text = strings.ReplaceAll(text, part, "…")
		}
	}
	return text
}
