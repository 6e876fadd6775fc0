package conversion

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/hoptrail/hoptrail/internal/conversion/record"
)

// ClaimedLink returns the link that a click id names, or 0 for text of another shape. It checks no signature: it serves
// a caller with no credentials, whose workspace only the link can tell.
func ClaimedLink(clickID string) int64 {
	raw, err := base64.RawURLEncoding.DecodeString(clickID)
	if err != nil || len(raw) != bodySize+macSize {
		return 0
	}
	return int64(binary.BigEndian.Uint64(raw[1:]))
}

// Click returns the click that an id stands for, and reports whether the id was signed for this workspace.
func (s Signer) Click(workspace int64, clickID string) (record.Click, bool) {
	clicked, err := s.verify(workspace, clickID)
	return record.Click{Link: clicked.Link, Time: clicked.Time, ID: clicked.ID}, err == nil
}
