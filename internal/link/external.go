package link

import (
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// MaxExternalIDLength is in characters.
const MaxExternalIDLength = 255

func cleanExternalID(id string) (string, error) {
	id = strings.TrimSpace(id)
	if n := utf8.RuneCountInString(id); n > MaxExternalIDLength {
		return "", fault.BadField("external_id", "The external id has %d characters; the limit is %d.", n, MaxExternalIDLength)
	}
	if !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		return "", fault.BadField("external_id", "The external id has a line break or another control character.")
	}
	return id, nil
}

// externalIDTaken says no more of a hidden holder than that the id is taken.
func externalIDTaken(holder *Link, actor account.Actor) error {
	err := fault.New(fault.Conflict, "external_id_taken", "Another link has the external id %q.", holder.ExternalID)
	if holder.VisibleTo(actor) && holder.Shelf() == Bin {
		err.Message += " A deleted link keeps it until it is purged."
	}
	err.Field = "external_id"
	return err
}

// errOvertaken means that a link lost its external id between an upsert's finding it and its change.
var errOvertaken = errors.New("the link no longer has the external id")

// upsert gives the link that has a request's external id the fields that the request sent. If that link has lost the id
// or was purged meanwhile, the request starts over.
func (s *Service) upsert(ctx context.Context, actor account.Actor, r Request, found Result) Result {
	for range maxRaces {
		id := found.Link.ExternalID
		l, err := s.update(ctx, actor, found.Link.ID, r.Fields, func(l *Link) error {
			if l.ExternalID != id {
				return errOvertaken
			}
			return nil
		})
		if !errors.Is(err, errOvertaken) && fault.KindOf(err) != fault.NotFound {
			return Result{Link: l, Err: err}
		}
		again, err := s.createMany(ctx, actor, []Request{r})
		if err != nil {
			return Result{Err: err}
		}
		if found = again[0]; found.Created || found.Err != nil {
			return found
		}
	}
	return Result{Err: fault.New(fault.Unavailable, "busy", "Other requests kept moving the same external id. Try again.")}
}

// whatIsTaken names what made the store refuse a changed link: its external id, or else its slug or an alias.
func (s *Service) whatIsTaken(ctx context.Context, actor account.Actor, l *Link) error {
	if l.ExternalID != "" {
		holders, err := s.store.LinksByExternalID(ctx, l.Workspace, []string{l.ExternalID})
		if err != nil {
			return err
		}
		if holder, ok := holders[l.ExternalID]; ok && holder.ID != l.ID {
			return externalIDTaken(&holder, actor)
		}
	}
	return s.addressTaken(ctx, l)
}
