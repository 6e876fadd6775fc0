package transfer

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// Start is the cursor of a first export, which holds every row.
	Start = "start"
	// CursorHeader carries the next cursor in the API's answer.
	CursorHeader = "X-Next-Cursor"
)

const (
	cursorFormat  = 1
	signatureSize = 16
)

// cursor is all that is remembered of an export. The caller keeps it, so it can be used any number of times.
type cursor struct {
	Format uint8
	// Position is the click store's, and Correction the link store's. Every change before them has been sent.
	Position, Correction int64
	// LastLink is the newest link of that moment. Later links, and all their rows, are left to the next export.
	LastLink int64
	// Question is a digest of the workspace and the filters, and Links one of the links up to LastLink that they selected.
	Question, Links [8]byte
}

// present returns where the stores are now, and the latest position that a cursor can have.
func (s *Service) present(ctx context.Context, workspace int64) (c cursor, latest int64, err error) {
	c.Format = cursorFormat
	if c.Position, latest, err = s.clicks.Position(ctx, workspace); err != nil {
		return c, 0, err
	}
	if c.Correction, err = s.store.LastCorrection(ctx); err != nil {
		return c, 0, err
	}
	// This comes last, so that a later link has no row from before the position.
	c.LastLink, err = s.store.LastLinkID(ctx)
	return c, latest, err
}

func (c cursor) sign(secret string) string {
	body, _ := binary.Append(nil, binary.BigEndian, c) // Every field has a fixed size.
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return base64.RawURLEncoding.EncodeToString(append(body, mac.Sum(nil)[:signatureSize]...))
}

func parseCursor(text, secret string) (c cursor, err error) {
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil {
		_, err = binary.Decode(raw, binary.BigEndian, &c)
	}
	if err != nil || c.Format != cursorFormat || len(raw) != binary.Size(c)+signatureSize {
		return c, fault.BadField("cursor", "This is not a cursor that an export gave. The first export takes the cursor %q.", Start)
	}
	if !hmac.Equal([]byte(c.sign(secret)), []byte(text)) {
		return c, startAgain("is from another install or from before a restore, or has been altered")
	}
	return c, nil
}

func startAgain(cause string) error {
	return fault.BadField("cursor", "The cursor %s. Empty your table, and begin again with the cursor %q.", cause, Start)
}

// digestOf does not depend on the order of the parts.
func digestOf(parts []string) [8]byte {
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return [8]byte(sum[:8])
}

// questionDigest covers the default domain too, since rows name it.
func (e *Export) questionDigest() [8]byte {
	q := e.which.View
	parts := []string{fmt.Sprintf("%s %d %d %d %s %q %q %q", e.kind, q.Workspace, q.From.UnixMilli(), q.To.UnixMilli(), q.Traffic,
		e.which.Customer, e.which.ExternalID, e.directory.Host(0))}
	for _, f := range slices.Concat(q.Filters, q.Events) {
		parts = append(parts, fmt.Sprintf("%s %t %q", f.Dimension, f.Exclude, slices.Sorted(slices.Values(f.Values))))
	}
	return digestOf(parts)
}

// linksDigest leaves out the links after last, so that a new link with the tag or in the folder does not end a cursor.
func linksDigest(sets []clickstore.LinkSet, last int64) [8]byte {
	var parts []string
	for _, set := range sets {
		ids := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(set.IDs))), func(id int64) bool { return id > last })
		if len(ids) > 0 || !set.Exclude {
			parts = append(parts, fmt.Sprint(set.Exclude, ids))
		}
	}
	return digestOf(parts)
}
