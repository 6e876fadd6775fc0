// Package password hashes and checks the passwords of users and links.
package password

import (
	"context"
	"encoding/hex"
	"time"

	"github.com/alexedwards/argon2id"
	"golang.org/x/crypto/argon2"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// maxLength is in bytes.
const maxLength = 1024

// patience is how long a caller waits for its turn before being told to come back.
const patience = 5 * time.Second

// Hasher runs one hash at a time, so that a flood of guesses takes one core and 19 MiB at most.
type Hasher struct{ turn chan struct{} }

// NewHasher returns a Hasher.
func NewHasher() *Hasher { return &Hasher{turn: make(chan struct{}, 1)} }

// Hash returns a salted argon2id hash that names its own parameters.
func (h *Hasher) Hash(ctx context.Context, password string) (string, error) {
	if len(password) > maxLength {
		return "", fault.BadField("password", "The password has %d bytes; the limit is %d.", len(password), maxLength)
	}
	if err := h.wait(ctx); err != nil {
		return "", err
	}
	defer h.done()
	return argon2id.CreateHash(password, params())
}

// Matches reports whether hash was made from password.
func (h *Hasher) Matches(ctx context.Context, password, hash string) (bool, error) {
	if len(password) > maxLength {
		return false, nil
	}
	if err := h.wait(ctx); err != nil {
		return false, err
	}
	defer h.done()
	return argon2id.ComparePasswordAndHash(password, hash)
}

// Fingerprint returns the same text whenever it is given the same password and salt. It is as slow to guess from as a hash.
func (h *Hasher) Fingerprint(ctx context.Context, password, salt string) (string, error) {
	if err := h.wait(ctx); err != nil {
		return "", err
	}
	defer h.done()
	// Fingerprints are stored, so these costs stay as they are when params change.
	return hex.EncodeToString(argon2.IDKey([]byte(password), []byte(salt), 2, 19*1024, 1, 16)), nil
}

// params are OWASP's least for argon2id.
func params() *argon2id.Params {
	return &argon2id.Params{Memory: 19 * 1024, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}
}

func (h *Hasher) wait(ctx context.Context) error {
	select {
	case h.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience):
		busy := fault.New(fault.Throttled, "busy", "Too many passwords are being checked. Try again in a moment.")
		busy.RetryAfter = patience
		return busy
	}
}

func (h *Hasher) done() { <-h.turn }
