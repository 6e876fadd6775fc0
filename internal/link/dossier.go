package link

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	maxReasonLength = 500
	// reasonField holds the admin's reason among the edits of a link's history.
	reasonField = "reason"
)

// Dossier is what the admin is told of a link, beside the link itself.
type Dossier struct {
	// Workspace has no id if it has been deleted.
	Workspace account.Workspace
	// Creator has only a name if they have left the workspace, or the link is older than creators' ids.
	Creator Creator
	// The rest describe the last takedown, and are empty unless the link is down.
	TakenDownAt time.Time
	TakenDownBy string
	Reason      string
}

// Dossier tells whose a link of any workspace is, and why it is down.
func (s *Service) Dossier(ctx context.Context, admin account.Actor, l Link) (d Dossier, err error) {
	if err := admin.Require(account.Admins); err != nil {
		return d, err
	}
	if d.Workspace, err = s.store.Workspace(ctx, l.Workspace); err != nil && fault.KindOf(err) != fault.NotFound {
		return d, err
	}
	if d.Creator, err = s.creatorOf(ctx, l); err != nil || !l.TakenDown {
		return d, err
	}
	entry, err := s.lastEntry(ctx, l.ID, TakenDown)
	d.TakenDownAt, d.TakenDownBy = entry.At, entry.Actor
	if i := slices.IndexFunc(entry.Edits, func(e Edit) bool { return e.Field == reasonField }); i >= 0 {
		d.Reason = entry.Edits[i].To
	}
	return d, err
}

func (s *Service) creatorOf(ctx context.Context, l Link) (Creator, error) {
	known, err := s.store.Creators(ctx, l.Workspace)
	if err != nil {
		return Creator{}, err
	}
	if i := slices.IndexFunc(known, func(c Creator) bool { return c.ID == l.CreatedBy }); i >= 0 {
		return known[i], nil
	}
	entry, err := s.lastEntry(ctx, l.ID, Created, Imported)
	return Creator{Name: entry.Actor}, err
}

// lastEntry returns the newest entry of a link's history with one of the actions, or the zero entry.
func (s *Service) lastEntry(ctx context.Context, id int64, actions ...Action) (Entry, error) {
	for before := int64(0); ; {
		entries, err := s.store.History(ctx, id, before, MaxBatch)
		if err != nil || len(entries) == 0 {
			return Entry{}, err
		}
		if i := slices.IndexFunc(entries, func(e Entry) bool { return slices.Contains(actions, e.Action) }); i >= 0 {
			return entries[i], nil
		}
		before = entries[len(entries)-1].ID
	}
}

// reasonEdits returns a reason, which may be empty, as a link's history holds it.
func reasonEdits(reason string) ([]Edit, error) {
	reason = strings.Join(strings.Fields(reason), " ")
	if utf8.RuneCountInString(reason) > maxReasonLength || strings.ContainsFunc(reason, unicode.IsControl) {
		return nil, fault.BadField("reason", "The reason may have at most %d characters, and no control characters.", maxReasonLength)
	}
	if reason == "" {
		return nil, nil
	}
	return []Edit{{Field: reasonField, To: reason}}, nil
}
