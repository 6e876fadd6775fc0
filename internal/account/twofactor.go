package account

import (
	"context"
	"crypto/rand"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"
	"golang.org/x/text/width"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

const (
	// stepSeconds is how long an authenticator app shows one code.
	stepSeconds   = 30
	recoveryCodes = 10
)

// codeGuesses is counted in the store. A code has only six digits, so more processes or a restart must not add tries.
var codeGuesses = throttle.Rate{Burst: 10, Every: 5 * time.Minute}

const wrongCodeText = "This code is wrong, or has been used. Enter the next one from your app, or a recovery code."

var (
	errCodeRequired = fault.New(fault.Unauthenticated, "code_required", "Enter the code from your authenticator app, or a recovery code.")
	errWrongCode    = fault.New(fault.Unauthenticated, "wrong_code", wrongCodeText)
	// errBadCode is for a user who is signed in, and stays so.
	errBadCode      = fault.BadField("code", wrongCodeText)
	errTwoFactorOff = fault.New(fault.Conflict, "two_factor_off", "Turn two-factor codes on for your own account first.")
)

// TwoFactorStore keeps the secrets of authenticator apps, and recovery codes.
type TwoFactorStore interface {
	SetPendingTOTP(ctx context.Context, user int64, secret string) error
	// ConfirmTOTP makes u's pending secret the one in use, if it is still pending, with step as its last used one. It
	// replaces the recovery codes, and ends every session but keep.
	ConfirmTOTP(ctx context.Context, u User, step int64, recovery [][]byte, keep []byte) error
	// RemoveTOTP also ends every session but keep.
	RemoveTOTP(ctx context.Context, user int64, keep []byte) error
	// TakeCodeTurn uses up one of a user's tries and returns 0, or returns how long it is until there is one.
	TakeCodeTurn(ctx context.Context, user int64, rate throttle.Rate, now time.Time) (wait time.Duration, err error)
	// UseTOTPStep reports whether the step is later than every one that was used. It and UseRecoveryCode give all tries back.
	UseTOTPStep(ctx context.Context, user, step int64) (bool, error)
	UseRecoveryCode(ctx context.Context, user int64, hash []byte) (bool, error)
	SetRecoveryCodes(ctx context.Context, user int64, hashes [][]byte) error
	CountRecoveryCodes(ctx context.Context, user int64) (int, error)
	RequireTwoFactor(ctx context.Context, workspace int64, on bool) error
}

// TwoFactor reports whether the user signs in with a code.
func (u User) TwoFactor() bool { return u.TOTPSecret != "" }

// BeginTwoFactor returns the otpauth address of a new secret. Nothing changes at sign-in until ConfirmTwoFactor.
func (s *Service) BeginTwoFactor(ctx context.Context, by Actor, proof Proof) (uri string, err error) {
	user, err := s.proven(ctx, by, proof)
	if err != nil {
		return "", err
	}
	key, err := totp.Generate(totp.GenerateOpts{Issuer: "Hoptrail", AccountName: user.Email, Period: stepSeconds})
	if err != nil {
		return "", err
	}
	return key.URL(), s.store.SetPendingTOTP(ctx, user.ID, key.Secret())
}

// ConfirmTwoFactor turns codes on, given one from the new secret, and returns the recovery codes. It ends the user's
// other sessions, so that each session of such a user has given a code.
func (s *Service) ConfirmTwoFactor(ctx context.Context, by Actor, code string) ([]string, error) {
	if err := by.Require(SignedIn); err != nil {
		return nil, err
	}
	user, err := s.store.User(ctx, by.User)
	if err != nil {
		return nil, err
	}
	if user.TOTPPending == "" {
		return nil, fault.New(fault.Conflict, "no_pending_totp", "No authenticator app is being set up. Start again.")
	}
	if err := s.takeCodeTurn(ctx, user); err != nil {
		return nil, err
	}
	step, right := stepOf(bareCode(code), user.TOTPPending, s.now())
	if !right {
		return nil, fault.BadField("code", "This is not the code that the app shows now. Check that the phone's clock is right.")
	}
	codes, hashes := newRecoveryCodes()
	return codes, s.store.ConfirmTOTP(ctx, user, step, hashes, by.sessionHash())
}

// RenewRecoveryCodes replaces the signed-in user's recovery codes.
func (s *Service) RenewRecoveryCodes(ctx context.Context, by Actor, proof Proof) ([]string, error) {
	user, err := s.proven(ctx, by, proof)
	if err != nil {
		return nil, err
	}
	if !user.TwoFactor() {
		return nil, errTwoFactorOff
	}
	codes, hashes := newRecoveryCodes()
	return codes, s.store.SetRecoveryCodes(ctx, user.ID, hashes)
}

// EndTwoFactor turns the signed-in user's codes off, unless one of their workspaces requires them.
func (s *Service) EndTwoFactor(ctx context.Context, by Actor, proof Proof) error {
	_, memberships, err := s.Me(ctx, by)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(memberships, requiresTwoFactor) {
		return fault.New(fault.Conflict, "two_factor_kept", "One of your workspaces requires two-factor codes, so they stay on.")
	}
	if _, err := s.proven(ctx, by, proof); err != nil {
		return err
	}
	return s.store.RemoveTOTP(ctx, by.User, by.sessionHash())
}

// RemoveTwoFactor turns off the codes of a user who has lost both phone and recovery codes, and signs them out.
func (s *Service) RemoveTwoFactor(ctx context.Context, by Actor, user int64) error {
	if err := by.Require(Admins); err != nil {
		return err
	}
	if user == by.User {
		return fault.New(fault.Conflict, "own_two_factor", "Turn your own codes off under Account, which asks for one.")
	}
	before, err := s.store.User(ctx, user)
	if err != nil {
		return err
	}
	if err := s.store.RemoveTOTP(ctx, user, nil); err != nil || !before.TwoFactor() {
		return err
	}
	s.recordAccount(ctx, by, "account.two_factor_off", before)
	return nil
}

func requiresTwoFactor(m Membership) bool { return m.RequireTwoFactor }

// mayRequireTwoFactor keeps an owner from shutting themselves out.
func (s *Service) mayRequireTwoFactor(ctx context.Context, by Actor) error {
	if by.User == 0 {
		return nil
	}
	user, err := s.store.User(ctx, by.User)
	if err == nil && !user.TwoFactor() {
		return errTwoFactorOff
	}
	return err
}

// passSecondFactor is the last step of every sign-in to an existing account.
func (s *Service) passSecondFactor(ctx context.Context, user User, code string) error {
	if !user.TwoFactor() {
		return nil
	}
	if bareCode(code) == "" {
		return errCodeRequired
	}
	if right, err := s.checkCode(ctx, user, code); err != nil || right {
		return err
	}
	return errWrongCode
}

// checkCode uses up a code from the user's app, or one of their recovery codes.
func (s *Service) checkCode(ctx context.Context, user User, code string) (right bool, err error) {
	if err := s.takeCodeTurn(ctx, user); err != nil {
		return false, err
	}
	code = bareCode(code)
	if step, right := stepOf(code, user.TOTPSecret, s.now()); right {
		return s.store.UseTOTPStep(ctx, user.ID, step)
	}
	return s.store.UseRecoveryCode(ctx, user.ID, digest(code))
}

func (s *Service) takeCodeTurn(ctx context.Context, user User) error {
	wait, err := s.store.TakeCodeTurn(ctx, user.ID, codeGuesses, s.now())
	if err == nil && wait > 0 {
		return throttled(wait, "too_many_codes", "Too many wrong codes. Try again in %.0f seconds.", math.Ceil(wait.Seconds()))
	}
	return err
}

// stepOf returns the step of time that a code belongs to. A phone's clock may be one step off.
func stepOf(code, secret string, now time.Time) (step int64, found bool) {
	present := now.Unix() / stepSeconds
	for step := present + 1; step >= present-1; step-- {
		if hotp.Validate(code, uint64(step), secret) {
			return step, true
		}
	}
	return 0, false
}

// bareCode drops what apps, keyboards and copying add to a code: spaces, dashes, capitals and full-width digits.
func bareCode(code string) string {
	code = strings.ReplaceAll(width.Narrow.String(code), "-", "")
	return strings.ToLower(strings.Join(strings.Fields(code), ""))
}

// newRecoveryCodes makes codes of 80 bits, too many to find from their hashes.
func newRecoveryCodes() (codes []string, hashes [][]byte) {
	for range recoveryCodes {
		bare := strings.ToLower(rand.Text()[:16])
		codes = append(codes, bare[:4]+"-"+bare[4:8]+"-"+bare[8:12]+"-"+bare[12:])
		hashes = append(hashes, digest(bare))
	}
	return codes, hashes
}
