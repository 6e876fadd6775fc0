package link

import (
	"net/url"
	"strings"
)

// QRMark is the parameter that marks a scan of a QR code. It is never forwarded.
const QRMark = "hop_qr"

// Forward appends a visit's raw query to a destination. Where both have a key the destination's stays, except for
// utm_*. Neither is re-serialised: each pair keeps its bytes and its order.
func Forward(destination, query string) string {
	// In mailto: and tel: a query would add recipients or spoil the number.
	if _, rest, _ := strings.Cut(destination, ":"); query == "" || !strings.HasPrefix(rest, "//") {
		return destination
	}
	base, _, _ := strings.Cut(destination, "#")
	fragment := destination[len(base):]
	base, ownQuery, _ := strings.Cut(base, "?")

	own := map[string]bool{}
	for pair := range strings.SplitSeq(ownQuery, "&") {
		own[keyOf(pair)] = true
	}
	// With room for the usual query on the stack, the result is all that a visit allocates.
	added := make([]string, 0, 8)
	replaced := map[string]bool{}
	for pair := range strings.SplitSeq(query, "&") {
		key := keyOf(pair)
		utm := strings.HasPrefix(key, "utm_")
		if key == "" || key == QRMark || replaced[key] || (own[key] && !utm) {
			continue
		}
		if utm {
			replaced[key] = true
		}
		added = append(added, strings.ReplaceAll(escape(pair), "#", "%23"))
	}
	if len(added) == 0 {
		return destination
	}

	var location strings.Builder
	location.Grow(len(destination) + len(query) + 1)
	location.WriteString(base)
	separator := byte('?')
	write := func(pair string) {
		location.WriteByte(separator)
		location.WriteString(pair)
		separator = '&'
	}
	for pair := range strings.SplitSeq(ownQuery, "&") {
		if pair != "" && !replaced[keyOf(pair)] {
			write(pair)
		}
	}
	for _, pair := range added {
		write(pair)
	}
	location.WriteString(fragment)
	return location.String()
}

// keyOf returns a pair's key as the destination will read it.
func keyOf(pair string) string {
	key, _, _ := strings.Cut(pair, "=")
	if decoded, err := url.QueryUnescape(key); err == nil {
		return decoded
	}
	return key
}

// escape percent-encodes the bytes that a Location header cannot carry, and no others.
func escape(text string) string {
	unsafe := func(r rune) bool { return r <= ' ' || r >= 0x7f }
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	const hex = "0123456789ABCDEF"
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if unsafe(rune(b)) {
			escaped.Write([]byte{'%', hex[b>>4], hex[b&15]})
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
