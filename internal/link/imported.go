package link

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
)

// WasImported reports whether the link came from a file or from the demo.
func (l *Link) WasImported() bool { return l.hasLastingHash() }

// CheckTags says why no link can have these tags, if none can.
func CheckTags(tags []string) error {
	_, err := cleanTags(tags)
	return err
}

// requestDigest is the request hash without its first byte, which changes over a link's life.
func (l *Link) requestDigest() []byte { return l.RequestHash[min(1, len(l.RequestHash)):] }

// FindImported returns for each request the link that an import made from exactly that request, or nil. It does not
// find a link that still has the slug which its request named and was never edited: look that up by its address.
func (s *Service) FindImported(ctx context.Context, actor account.Actor, requests []Request) ([]*Link, error) {
	hashes := make([][]byte, len(requests))
	for i := range requests {
		var err error
		if hashes[i], err = requests[i].hash(&Link{Workspace: actor.Workspace}); err != nil {
			return nil, err
		}
	}
	stored, err := s.store.LinksByRequest(ctx, hashes)
	byHash, found := pointers(stored), make([]*Link, len(requests))
	for i, hash := range hashes {
		if l := byHash[string(hash)]; l != nil && l.VisibleTo(actor) {
			found[i] = l
		}
	}
	return found, err
}

// ignored lists the fields that an imported request sets, and that the link which it found has otherwise.
func (s *Service) ignored(ctx context.Context, r *Request, draft, found *Link, d *Directory) ([]string, error) {
	var fields []string
	lacks := func(tag string) bool { return CleanTag(tag) != "" && !slices.Contains(found.Tags, CleanTag(tag)) }
	// A link that this very request made differs from it only by edits, which are no news to anyone.
	if !bytes.Equal(draft.requestDigest(), found.requestDigest()) {
		// Tracking that came from a default is nothing that the row asked for.
		unasked := defaultSettings()
		unasked.PassClickID = draft.PassClickID && r.PassClickID == nil
		asked := edits(&Link{Domain: draft.Domain, Settings: unasked}, draft, d)
		for _, differs := range edits(found, draft, d) {
			isAsked := slices.ContainsFunc(asked, func(e Edit) bool { return e.Field == differs.Field })
			if isAsked && differs.Field != "password" && (differs.Field != "tags" || slices.ContainsFunc(draft.Tags, lacks)) {
				fields = append(fields, differs.Field)
			}
		}
	}
	if !slices.Contains(fields, "tags") && slices.ContainsFunc(r.Import.MoreTags, lacks) {
		fields = append(fields, "tags")
	}
	if r.PassClickID == nil && r.Import.PassClickID != nil && draft.PassClickID && !found.PassClickID {
		fields = append(fields, "pass_click_id")
	}
	// Without a slug, the password is part of what found the link.
	if r.Password == nil || r.Slug == nil || found.PasswordHash == "" {
		return fields, nil
	}
	same, err := s.options.Hasher.Matches(ctx, *r.Password, found.PasswordHash)
	if !same {
		fields = append(fields, "password")
	}
	return fields, err
}

// Balance is an opening balance for a link that came without one.
type Balance struct {
	Opening int64
	// Logged counts the people among the link's imported clicks. They are in its total already, and part of the balance.
	Logged int64
}

// useBalance counts a new balance against the link's limit. A log that was imported before the link got its limit is
// counted there already, and one that came later is not, so a link with a log is counted anew.
func (l *Link) useBalance(b Balance, now time.Time) {
	l.UsedClicks += max(0, b.Opening-b.Logged)
	if b.Logged > 0 || l.Counting() {
		l.startCount(now)
	}
}

// AddBalances gives opening balances to links by their ids, and returns the ids of those that had none and took it.
func (s *Service) AddBalances(ctx context.Context, actor account.Actor, balances map[int64]Balance) (map[int64]bool, error) {
	added := map[int64]bool{}
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(balances)), MaxBatch) {
		_, err := s.changeOwn(ctx, actor, ids, func(l *Link) (Entry, error) {
			b := balances[l.ID]
			if added[l.ID] = l.WasImported() && l.OpeningClicks == 0 && b.Opening > 0; !added[l.ID] {
				return Entry{}, nil
			}
			l.OpeningClicks = b.Opening
			l.Clicks += max(0, b.Opening-b.Logged)
			if l.MaxClicks > 0 {
				l.useBalance(b, s.now())
			}
			return Entry{Action: Edited, Edits: []Edit{{Field: "opening_clicks", To: strconv.FormatInt(b.Opening, 10)}}}, nil
		})
		if err != nil {
			return nil, err
		}
	}
	return added, nil
}
