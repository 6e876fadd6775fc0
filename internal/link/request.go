package link

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Request asks for a link.
type Request struct {
	Fields
	// AlwaysNew makes a link even if the same request already has one.
	AlwaysNew bool
	// Upsert changes the link that has the ExternalID, if there is one.
	Upsert bool
	// Import is set for a link that comes from a file or from the demo.
	Import *Import

	// original is set for a copy of a link.
	original *Link
}

// Import is what a link brings along from elsewhere. An imported link gets no default lifetime, may have a slug of any
// length, and is made only once: importing it again finds it, even after it was edited or deleted.
type Import struct {
	// Key tells apart the rows of a file that have the same Fields and are still two links. It may be empty.
	Key string
	// ToTheMinute leaves the seconds of the start and the expiry out of what identifies the request.
	ToTheMinute bool
	// CreatedAt defaults to now.
	CreatedAt     time.Time
	OpeningClicks int64
	FormerDomain  string
	// Generated marks a given slug as not custom.
	Generated    bool
	PasswordHash string
	Sample       bool
	// Folder is a folder's name. One that is missing is made, and limited to the owners if FolderLimited is set.
	Folder        string
	FolderLimited bool
	// CreatedBy defaults to whoever imports the link.
	CreatedBy string

	// MoreTags go on a new link beside those of the Fields. They are no part of what identifies the request.
	MoreTags []string
	// PassClickID, if set, stands in for the workspace's default. It is no part of what identifies the request either.
	PassClickID *bool
	// Found is the request's link, if the caller knows that it has one.
	Found *Link
	// Refusal, if set, is the answer unless the request has a link already.
	Refusal error
}

// The first byte of a request hash says for how long a repeat of the request gets the same link.
const (
	// passingHash is for an ordinary request: until the link is edited or has expired.
	passingHash = 0
	// lastingHash is for an imported row: for as long as the link exists.
	lastingHash = 1
	// dormantHash is for an imported row that names its slug. A repeat finds that link by the slug, so the store leaves
	// the hash out of its index, which makes a large import faster. The first edit turns it into a lastingHash, since
	// the edit may change the slug.
	dormantHash = 2
	hashSize    = 16
)

func (l *Link) hasLastingHash() bool {
	return len(l.RequestHash) > 0 && l.RequestHash[0] != passingHash
}

// markHash replaces the first byte of the hash, which other copies of the link may share.
func (l *Link) markHash(kind byte) { l.RequestHash = append([]byte{kind}, l.RequestHash[1:]...) }

// nextHash moves a draft on from a hash that a hidden link has, to one that the same request gets every time.
func (l *Link) nextHash() {
	sum := sha256.Sum256(l.RequestHash)
	sum[0] = l.RequestHash[0]
	l.RequestHash = sum[:hashSize]
}

// hash identifies the request within its workspace. It is nil for a request that must always make a new link.
func (r *Request) hash(l *Link) ([]byte, error) {
	identity := []any{l.Workspace, r.Fields}
	kind := byte(passingHash)
	if r.Import != nil {
		identity, kind = append(identity, r.Import.Key, r.Import.FormerDomain), lastingHash
		if r.Import.Folder != "" {
			identity = append(identity, Fold(r.Import.Folder))
		}
		if r.Import.ToTheMinute {
			identity[1] = []any{"to the minute", r.WithoutSeconds()}
		}
	} else if r.AlwaysNew || r.Upsert || l.PasswordHash != "" || l.MaxClicks > 0 {
		return nil, nil
	}
	encoded, err := json.Marshal(identity)
	sum := sha256.Sum256(encoded)
	sum[0] = kind
	return sum[:hashSize], err
}

// WithoutSeconds returns the fields as a spreadsheet program may save them: with the start and the expiry cut to the minute.
func (f Fields) WithoutSeconds() Fields {
	for _, at := range []**time.Time{&f.StartsAt, &f.ExpiresAt} {
		if *at != nil {
			*at = new((*at).Truncate(time.Minute))
		}
	}
	return f
}

func defaultSettings() Settings {
	return Settings{ForwardQuery: true, RedirectStatus: http.StatusFound}
}

// draft checks a request and returns the link that it describes, with no id, and with no slug unless it names one.
func (s *Service) draft(ctx context.Context, actor account.Actor, p Policy, defaults Settings, r *Request, now time.Time) (*Link, error) {
	if r.URL == nil {
		return nil, fault.BadField("url", "The URL is missing.")
	}
	l := &Link{
		Workspace: actor.Workspace, Domain: DefaultDomain, CreatedAt: now, UpdatedAt: now,
		CreatedBy: actor.ID(), Settings: defaults,
	}
	if from := r.Import; from != nil {
		if from.OpeningClicks < 0 {
			return nil, fault.BadField("clicks", "The click total cannot be negative.")
		}
		var err error
		if l.CreatedAt, err = cleanTime("created_at")(cmp.Or(from.CreatedAt, now)); err != nil {
			return nil, err
		}
		l.Clicks, l.OpeningClicks = from.OpeningClicks, from.OpeningClicks
		l.FormerDomain, l.PasswordHash, l.Sample = from.FormerDomain, from.PasswordHash, from.Sample
		set(&l.PassClickID, from.PassClickID)
		l.CreatedBy = cmp.Or(from.CreatedBy, l.CreatedBy)
	} else if r.original != nil {
		l.Domain, l.Settings = r.original.Domain, r.original.Settings
	} else if s.options.DefaultTTL > 0 {
		start := now
		if r.StartsAt != nil && r.StartsAt.After(now) {
			start = r.StartsAt.UTC()
		}
		l.ExpiresAt = start.Add(s.options.DefaultTTL).Truncate(time.Millisecond)
	}
	hash, err := s.hashPassword(ctx, r.Password)
	if err != nil {
		return nil, err
	}
	set(&l.PasswordHash, hash)
	if err := r.apply(l, p, actor.Admin || r.Import != nil); err != nil {
		return nil, err
	}
	if r.Upsert && l.ExternalID == "" {
		return nil, fault.BadField("external_id", "An upsert needs an external_id to find the link by.")
	}
	if l.MaxClicks > 0 {
		l.UsedClicks = l.OpeningClicks
	}
	if r.Import != nil && len(r.Import.MoreTags) > 0 {
		if l.Tags, err = cleanTags(append(l.Tags, r.Import.MoreTags...)); err != nil {
			return nil, err
		}
	}
	l.Custom = l.Custom && (r.Import == nil || !r.Import.Generated)
	l.RequestHash, err = r.hash(l)
	return l, err
}
