package account

import (
	"context"
	"crypto/sha256"
	"log/slog"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/audit"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/password"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

const (
	maxNameLength = 100
	// maxPerWorkspace limits a workspace's keys, open invitations and shared reports, so that each fits one list.
	maxPerWorkspace = 1000
)

// Store keeps accounts. Asked for something that it lacks, or that is in another workspace, it returns a NotFound fault.
type Store interface {
	UserStore
	SessionStore
	WorkspaceStore
	InvitationStore
	KeyStore
	ReportStore
	TicketStore
	ResetStore
	TwoFactorStore
	IdentityStore
	PolicyStore
	FolderStore
	audit.Store
}

// Service applies the rules of accounts.
type Service struct {
	// AdminURL starts reset links. It and the other exported fields are set before the service is used.
	AdminURL string
	// Provider is nil without single sign-on.
	Provider Provider
	// Mailer and InvitationMailer are nil without a mail server.
	Mailer           ResetMailer
	InvitationMailer InvitationMailer
	// Views is needed once a saved view is shared.
	Views Views

	store     Store
	passwords *password.Hasher
	log       *slog.Logger
	now       func() time.Time
	guesses   *throttle.Limiter[guesser]
	requests  *throttle.Limiter[int64]
	failures  *throttle.Limiter[int64]
	unsaved   *unsavedSessions
	mailing   sync.WaitGroup
	// invitations paces the mailed ones by workspace.
	invitations *throttle.Limiter[int64]
}

// NewService returns a service that reads the time from now.
func NewService(store Store, log *slog.Logger, now func() time.Time) *Service {
	return &Service{
		store: store, passwords: password.NewHasher(), log: log, now: now,
		failures: throttle.New[int64](),
		guesses:  throttle.New[guesser](), requests: throttle.New[int64](), unsaved: &unsavedSessions{sessions: map[string]unsavedSession{}},
		invitations: throttle.New[int64](),
	}
}

// Authenticate returns who holds the credentials. A report's token outranks a session, so that a member who opens a
// shared report sees what its readers see.
func (s *Service) Authenticate(ctx context.Context, c Credentials) (Actor, error) {
	switch {
	case c.Key != "":
		return s.keyHolder(ctx, c.Key, c.Workspace)
	case c.Report != "":
		return s.reportReader(ctx, c.Report)
	case c.Session != "":
		return s.sessionHolder(ctx, c.Session, c.Workspace)
	}
	return Actor{}, fault.New(fault.Unauthenticated, "unauthenticated", "Sign in, or send an API key.")
}

// refuseUnknown turns a failed look-up of a secret into a refusal, and leaves a failure of the store as it is.
func refuseUnknown(err error, message string) error {
	if fault.KindOf(err) == fault.NotFound {
		return fault.New(fault.Unauthenticated, "unauthenticated", "%s", message)
	}
	return err
}

// digest is what the store holds in place of a token. Tokens are random, so a fast hash is enough.
func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// cleanText trims one line of text, which may be empty.
func cleanText(field, text string) (string, error) {
	text = strings.TrimSpace(text)
	if utf8.RuneCountInString(text) > maxNameLength {
		return "", fault.BadField(field, "The %s may have at most %d characters.", field, maxNameLength)
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", fault.BadField(field, "The %s must be one line, without control characters.", field)
	}
	return text, nil
}

func cleanName(name string) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", fault.BadField("name", "Enter a name.")
	}
	return cleanText("name", name)
}

// roomFor refuses to add to a full list of things.
func roomFor[T any](things string, existing []T, err error) error {
	if err == nil && len(existing) >= maxPerWorkspace {
		return fault.New(fault.Conflict, "limit_reached", "A workspace may have at most %d %s. Revoke one first.", maxPerWorkspace, things)
	}
	return err
}
