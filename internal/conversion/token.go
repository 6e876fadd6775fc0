// Package conversion ties what a visitor did at the destination to the click that brought them.
package conversion

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// Parameter carries the click id in a destination's query.
const Parameter = "hop_id"

// SecretName names the instance's secret from which a Signer is made.
const SecretName = "click_ids"

// A click id is a version byte, the link, the time in milliseconds and the click's own id, then the start of their HMAC.
const (
	tokenVersion = 1
	bodySize     = 1 + 3*8
	macSize      = 14
)

// Signer makes and checks click ids. An id names its click fully, so it can be checked before the click is stored.
type Signer struct{ Secret string }

// Sign returns the id of a click, which needs no escaping in a URL.
func (s Signer) Sign(e *click.Event) string {
	body := append(make([]byte, 0, bodySize+macSize), tokenVersion)
	body = binary.BigEndian.AppendUint64(body, uint64(e.Link))
	body = binary.BigEndian.AppendUint64(body, uint64(e.Time.UnixMilli()))
	body = binary.BigEndian.AppendUint64(body, e.ID)
	return base64.RawURLEncoding.EncodeToString(append(body, s.mac(e.Workspace, body)...))
}

// verify returns the identity of the click that an id was signed for, if it was signed for this workspace.
func (s Signer) verify(workspace int64, token string) (click.Event, error) {
	raw, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || len(raw) != bodySize+macSize || !hmac.Equal(raw[bodySize:], s.mac(workspace, raw[:bodySize])) {
		return click.Event{}, fault.BadField("click_id", "This is not a click id of this workspace. Send the whole value of the %s parameter.", Parameter)
	}
	return click.Event{
		Workspace: workspace,
		Link:      int64(binary.BigEndian.Uint64(raw[1:])),
		Time:      time.UnixMilli(int64(binary.BigEndian.Uint64(raw[9:]))).UTC(),
		ID:        binary.BigEndian.Uint64(raw[17:]),
	}, nil
}

func (s Signer) mac(workspace int64, body []byte) []byte {
	h := hmac.New(sha256.New, []byte(s.Secret))
	h.Write(binary.BigEndian.AppendUint64(nil, uint64(workspace)))
	h.Write(body)
	return h.Sum(nil)[:macSize]
}
