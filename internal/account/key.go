package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// keyPrefix lets people and secret scanners recognise a key.
	keyPrefix = "hop_"
	// strongKeyLength is the least length at which a key chosen by the operator draws no warning.
	strongKeyLength = 24
	// useResolution keeps a busy key from costing a write with every request.
	useResolution = time.Minute
	maxKeyYears   = 100
)

// Key is an API key, without its secret.
type Key struct {
	ID        int64
	Workspace int64
	Name      string
	// Hint is the start of the secret, by which people tell keys apart.
	Hint  string
	Role  Role
	Admin bool
	// RateLimit is in requests a minute.
	RateLimit int
	CreatedAt time.Time
	UsedAt    time.Time
	// ExpiresAt is zero for a key that works until it is revoked.
	ExpiresAt time.Time
	// LimitedFolders says whether the key's workspace has any. Only KeyByHash sets it.
	LimitedFolders bool
}

// Actor returns the key's holder, before any folder is hidden from them.
func (k Key) Actor() Actor {
	return Actor{Workspace: k.Workspace, Role: k.Role, ConversionsOnly: k.ConversionsOnly(), Admin: k.Admin, Key: k.ID, Name: k.Name + " (API key)"}
}

// ConversionsOnly reports whether the key may report conversions and nothing else. Such a key has no role, so whatever
// asks for one refuses it.
func (k Key) ConversionsOnly() bool { return k.Role == NoRole }

// KeyStore keeps API keys.
type KeyStore interface {
	// AddKey sets the key's id.
	AddKey(ctx context.Context, hash []byte, k *Key) error
	// FirstStart records that an API has started, and adds the key, unless it is nil, only if none had before.
	FirstStart(ctx context.Context, hash []byte, k *Key) error
	KeyByHash(ctx context.Context, hash []byte) (Key, error)
	Key(ctx context.Context, workspace, id int64) (Key, error)
	Keys(ctx context.Context, workspace int64) ([]Key, error)
	// UpdateKey stores the key's name, rate limit and expiry.
	UpdateKey(ctx context.Context, k Key) error
	TouchKey(ctx context.Context, id int64, now time.Time) error
	DeleteKey(ctx context.Context, workspace, id int64) error
}

// Start is called by every API process as it starts. On the instance's first start an initial key that is not empty
// becomes a key with full rights. Later it adds nothing, so a revoked key stays revoked while the flag is still set.
func (s *Service) Start(ctx context.Context, initialKey string) error {
	if initialKey = strings.TrimSpace(initialKey); initialKey == "" {
		return s.store.FirstStart(ctx, nil, nil)
	}
	key := Key{Workspace: FirstWorkspace, Name: "Initial key", Role: Owner, Admin: true, RateLimit: DefaultRateLimit, CreatedAt: s.now()}
	if err := s.store.FirstStart(ctx, digest(initialKey), &key); err != nil {
		return err
	}
	_, err := s.store.KeyByHash(ctx, digest(initialKey))
	if fault.KindOf(err) == fault.NotFound {
		s.log.Warn("the initial API key is ignored, since this is not the first start; make keys in the dashboard's settings")
		return nil
	}
	if len(initialKey) < strongKeyLength {
		s.log.Warn("the initial API key is short enough to be guessed; revoke it before others can reach the API", "advised_length", strongKeyLength)
	}
	return err
}

// KeyRights narrow a key, which otherwise has an editor's rights.
type KeyRights struct {
	ReadOnly        bool
	ConversionsOnly bool
	ExpiresAt       time.Time
}

// CreateKey adds a key. Its secret is not to be had again.
func (s *Service) CreateKey(ctx context.Context, by Actor, name string, rights KeyRights, rateLimit int) (k Key, secret string, err error) {
	if err := by.Require(Owners); err != nil {
		return Key{}, "", err
	}
	secret = keyPrefix + rand.Text()
	k = Key{Workspace: by.Workspace, Name: name, Hint: secret[:len(keyPrefix)+4], Role: Editor, RateLimit: rateLimit, CreatedAt: s.now()}
	switch {
	case rights.ReadOnly && rights.ConversionsOnly:
		return Key{}, "", fault.BadField("read_only", "A key that reports conversions cannot be read-only. Give read_only or conversions_only, not both.")
	case rights.ReadOnly:
		k.Role = Viewer
	case rights.ConversionsOnly:
		k.Role = NoRole
	}
	if err := cmp.Or(k.clean(), k.expireAt(rights.ExpiresAt, s.now())); err != nil {
		return Key{}, "", err
	}
	keys, err := s.Keys(ctx, by)
	if err := roomFor("API keys", keys, err); err != nil {
		return Key{}, "", err
	}
	err = s.store.AddKey(ctx, digest(secret), &k)
	return k, secret, err
}

// KeyChange holds what to change of a key. What is nil stays as it is.
type KeyChange struct {
	Name      *string
	RateLimit *int
	ExpiresAt *time.Time
}

// UpdateKey changes a key's name, rate limit or expiry.
func (s *Service) UpdateKey(ctx context.Context, by Actor, id int64, change KeyChange) (Key, error) {
	if err := by.Require(Owners); err != nil {
		return Key{}, err
	}
	k, err := s.store.Key(ctx, by.Workspace, id)
	if err != nil {
		return Key{}, err
	}
	if change.Name != nil {
		k.Name = *change.Name
	}
	if change.RateLimit != nil {
		k.RateLimit = *change.RateLimit
	}
	if change.ExpiresAt != nil {
		if err := k.expireAt(*change.ExpiresAt, s.now()); err != nil {
			return Key{}, err
		}
	}
	if err := k.clean(); err != nil {
		return Key{}, err
	}
	return k, s.store.UpdateKey(ctx, k)
}

func (k *Key) expireAt(at, now time.Time) error {
	k.ExpiresAt = at.UTC().Truncate(time.Millisecond)
	if k.expired(now) || k.ExpiresAt.After(now.AddDate(maxKeyYears, 0, 0)) {
		return fault.BadField("expires_at", "A key's expiry must be in the future, by at most %d years.", maxKeyYears)
	}
	return nil
}

func (k Key) expired(now time.Time) bool { return !k.ExpiresAt.IsZero() && !now.Before(k.ExpiresAt) }

func (k *Key) clean() (err error) {
	if k.RateLimit < 1 || k.RateLimit > maxRateLimit {
		return fault.BadField("rate_limit", "The rate limit must be from 1 to %d requests a minute.", maxRateLimit)
	}
	k.Name, err = cleanName(k.Name)
	return err
}

// Keys returns the workspace's keys, newest first.
func (s *Service) Keys(ctx context.Context, by Actor) ([]Key, error) {
	if err := by.Require(Owners); err != nil {
		return nil, err
	}
	return s.store.Keys(ctx, by.Workspace)
}

// RevokeKey deletes a key. Keys are not cached, so every API process refuses it at once.
func (s *Service) RevokeKey(ctx context.Context, by Actor, id int64) error {
	if err := by.Require(Owners); err != nil {
		return err
	}
	return s.store.DeleteKey(ctx, by.Workspace, id)
}

func (s *Service) keyHolder(ctx context.Context, secret string, workspace int64) (Actor, error) {
	k, err := s.store.KeyByHash(ctx, digest(secret))
	if err != nil {
		return Actor{}, refuseUnknown(err, "This API key is unknown, or has been revoked.")
	}
	now := s.now()
	if k.expired(now) {
		return Actor{}, fault.New(fault.Unauthenticated, "key_expired", "This API key expired at %s.", k.ExpiresAt.Format(time.RFC3339))
	}
	if err := s.admitRequest(k, now); err != nil {
		return Actor{}, err
	}
	if workspace != 0 && workspace != k.Workspace {
		return Actor{}, fault.New(fault.Forbidden, "forbidden", "An API key works only in its own workspace.")
	}
	if now.Sub(k.UsedAt) >= useResolution {
		// A store that can only be read, as on a full disk, should still answer reads.
		if err := s.store.TouchKey(ctx, k.ID, now); err != nil && ctx.Err() == nil {
			s.log.Warn("cannot record the use of an API key", "key_id", k.ID, "error", err)
		}
	}
	if k.LimitedFolders {
		return s.Confine(ctx, k.Actor())
	}
	return k.Actor(), nil
}
