package account

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// passLifetime is how long a reader stays in after giving a report's password.
const passLifetime = 12 * time.Hour

var (
	errReportGone   = fault.New(fault.Unauthenticated, "unauthenticated", "This report is no longer shared.")
	errReportLocked = fault.New(fault.Unauthenticated, "report_locked", "This report needs its password.")
)

// Protection limits who can read a shared report, and for how long. The zero value limits nothing.
type Protection struct {
	Password  string
	ExpiresAt time.Time
}

// ProtectionChange holds the parts of a Protection that are to change. Nil keeps one, and its zero value removes it.
type ProtectionChange struct {
	Password  *string
	ExpiresAt *time.Time
}

// ProtectReport changes a report's password or its end, and keeps its address. A new password voids every pass.
func (s *Service) ProtectReport(ctx context.Context, by Actor, id int64, change ProtectionChange) (Report, error) {
	if err := s.mayChangeReport(ctx, by, id); err != nil {
		return Report{}, err
	}
	var (
		p       Protection
		changed Report
		hash    *string
	)
	if change.Password != nil {
		p.Password, hash = *change.Password, &changed.PasswordHash
	}
	if change.ExpiresAt != nil {
		p.ExpiresAt = *change.ExpiresAt
	}
	if err := s.protect(ctx, &changed, p); err != nil {
		return Report{}, err
	}
	if err := s.store.ProtectReport(ctx, by.Workspace, id, hash, change.ExpiresAt); err != nil {
		return Report{}, err
	}
	return s.store.Report(ctx, by.Workspace, id)
}

func (s *Service) protect(ctx context.Context, r *Report, p Protection) (err error) {
	if r.ExpiresAt = p.ExpiresAt; r.expired(s.now()) {
		return fault.BadField("expires_at", "The end must be in the future.")
	}
	if p.Password != "" {
		r.PasswordHash, err = s.hashPassword(ctx, p.Password)
	}
	return err
}

func (r Report) expired(now time.Time) bool {
	return !r.ExpiresAt.IsZero() && !now.Before(r.ExpiresAt)
}

// liveReport returns the report of a token or a pass, unless it has ended.
func (s *Service) liveReport(ctx context.Context, pass string) (Report, error) {
	token, _, _ := strings.Cut(pass, ".")
	r, err := s.store.ReportByToken(ctx, token)
	if err == nil && r.expired(s.now()) {
		return Report{}, errReportGone
	}
	return r, ifMissing(err, errReportGone)
}

// UnlockReport returns a pass, which stands in for the token of a report that has a password. Wrong guesses are
// throttled as those at signing in are.
func (s *Service) UnlockReport(ctx context.Context, token, plain string, from netip.Addr) (pass string, err error) {
	r, err := s.liveReport(ctx, token)
	if errors.Is(err, errReportGone) {
		return "", fault.Missing("shared report")
	}
	if err != nil || r.PasswordHash == "" {
		return r.Token, err
	}
	right, err := s.checkPassword(ctx, User{Email: r.Token, PasswordHash: r.PasswordHash}, plain, from)
	if err != nil {
		return "", err
	}
	if !right {
		return "", &fault.Error{Kind: fault.Invalid, Code: "wrong_password", Field: "password", Message: "This is not the report's password."}
	}
	return r.pass(s.now().Add(passLifetime).Unix()), nil
}

// pass is signed with the password's hash, whose random salt no reader knows. So every process can check it.
func (r Report) pass(until int64) string {
	text := r.Token + "." + strconv.FormatInt(until, 10)
	mac := hmac.New(sha256.New, []byte(r.PasswordHash))
	mac.Write([]byte(text))
	return text + "." + hex.EncodeToString(mac.Sum(nil))
}

func (r Report) admits(pass string, now time.Time) bool {
	if r.PasswordHash == "" {
		return true
	}
	number, _, _ := strings.Cut(strings.TrimPrefix(pass, r.Token+"."), ".")
	until, err := strconv.ParseInt(number, 10, 64)
	return err == nil && now.Unix() < until && hmac.Equal([]byte(pass), []byte(r.pass(until)))
}
