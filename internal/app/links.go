package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/password"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

// LinksSettings say how links are made.
type LinksSettings struct {
	CodeStrategy   string
	CodeAlphabet   string
	CodeLength     int
	CodeSalt       string
	DefaultTTL     time.Duration
	AllowedSchemes []string
}

// newLinks returns the link service.
func (n *node) newLinks(ctx context.Context, base link.Origin) (*link.Service, error) {
	s := n.settings.Links
	if s.DefaultTTL < 0 {
		return nil, errors.New("--default-ttl cannot be negative")
	}
	salt, err := n.store.Secret(ctx, "codes")
	if err != nil {
		return nil, err
	}
	codes, err := shortcode.New(shortcode.Config{
		Strategy: shortcode.Strategy(s.CodeStrategy), Alphabet: s.CodeAlphabet, Length: s.CodeLength, Salt: cmp.Or(s.CodeSalt, salt),
	})
	if err != nil {
		return nil, err
	}
	options := link.Options{
		Base: base, Codes: codes, Hasher: password.NewHasher(), Now: time.Now, Schemes: s.AllowedSchemes, DefaultTTL: s.DefaultTTL,
		Dashboard: hostname(n.https.dashboard.Host),
	}
	if n.shared != nil {
		options.Warm = n.shared.Warm
	}
	return link.NewService(n.store, options)
}
