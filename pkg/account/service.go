package account

import (
	"context"

	"github.com/hoptrail/hoptrail/pkg/fault"
)

// Service applies the rules of accounts.
type Service struct{}

// Authenticate returns who holds the credentials.
func (s *Service) Authenticate(_ context.Context, _ Credentials) (Actor, error) {
	return Actor{}, fault.New(fault.Unauthenticated, "unauthenticated", "Sign in, or send an API key.")
}
