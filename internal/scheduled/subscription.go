package scheduled

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/account"
)

// UnsubscribePath is followed by a subscription's token.
const UnsubscribePath = "/unsubscribe/"

// Subscription returns the schedule of a letter's token, with that one subscription, and its workspace. The token is
// all the permission that it needs.
func (s *Service) Subscription(ctx context.Context, token string) (Schedule, account.Workspace, error) {
	one, err := s.Store.Subscription(ctx, token)
	if err != nil {
		return one, account.Workspace{}, err
	}
	w, err := s.Store.Workspace(ctx, one.Workspace)
	return one, w, err
}

// Subscribe stops or resumes the letters to a token's mailbox. No member can do that for it.
func (s *Service) Subscribe(ctx context.Context, token string, wanted bool) error {
	if _, err := s.Store.Subscription(ctx, token); err != nil {
		return err
	}
	return s.Store.EndSubscription(ctx, token, !wanted)
}
