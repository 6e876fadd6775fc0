package link

import (
	"context"
	"strings"

	"github.com/hoptrail/hoptrail/internal/account"
)

// Trial is where a visit would end.
type Trial struct {
	// Target's URL has the forwarded query, and is empty if the visitor would see an error page.
	Target
	// Outcome is "redirect", "expired", "used_up", "not_started" or "unavailable".
	Outcome string
	// Locked is true if the visitor would be asked for the password first.
	Locked bool
	// AppURL is set if an app would be tried first.
	AppURL string
}

// Try shows where a visitor would go, and counts nothing. rules, unless nil, stand in for the link's own, so that they
// can be tried before they are saved. A visitor with no time comes now.
func (s *Service) Try(ctx context.Context, actor account.Actor, id int64, v Visitor, rules *[]Rule) (Trial, error) {
	l, err := s.Get(ctx, actor, id)
	if err != nil {
		return Trial{}, err
	}
	policy, err := s.policy(ctx, actor)
	if err != nil {
		return Trial{}, err
	}
	if err := clean(&l.Rules, rules, policy.cleanRules); err != nil {
		return Trial{}, err
	}
	if v.Time.IsZero() {
		v.Time = s.now()
	}
	v.Query = strings.TrimPrefix(v.Query, "?")

	trial := Trial{Target: Target{URL: l.ExpiredURL}}
	switch state := l.State(v.Time); {
	case l.TakenDown || l.Shelf() == Bin:
		return Trial{Outcome: "unavailable"}, nil
	case state == Missing:
		return Trial{Outcome: "not_started"}, nil
	case state == Expired:
		trial.Outcome = "expired"
	case l.UsedUp():
		trial.Outcome = "used_up"
	default:
		trial = Trial{Outcome: "redirect", Target: l.Route(v), Locked: l.PasswordHash != ""}
		if app := l.AppFor(v.OS, trial.Target); app != nil {
			trial.AppURL = app.URL
		}
	}
	if l.ForwardQuery {
		trial.URL, trial.AppURL = Forward(trial.URL, v.Query), Forward(trial.AppURL, v.Query)
	}
	return trial, nil
}
