package link

import (
	"cmp"
	"context"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/hoptrail/hoptrail/internal/account"
)

// Preview answers batch after batch as CreateMany would, and stores nothing. New links have no id, and no slug unless
// they name one.
type Preview struct {
	service *Service
	// made holds the links of earlier batches. A file may have millions, so only hashes of each are kept.
	made map[uint64]previewed
}

type previewed struct{ url, request uint64 }

// NewPreview returns a Preview that has seen no batch.
func (s *Service) NewPreview() *Preview { return &Preview{service: s, made: map[uint64]previewed{}} }

// CreateMany answers as the Service would if it had stored the earlier batches.
func (v *Preview) CreateMany(ctx context.Context, actor account.Actor, requests []Request) ([]Result, error) {
	b, err := v.service.newBatch(ctx, actor, requests)
	if err != nil {
		return nil, err
	}
	stored, err := v.service.existing(ctx, b)
	if err != nil {
		return nil, err
	}
	p := b.plan(func(draft *Link) (same, holder, namesake *Link) {
		same, holder, namesake = stored(draft)
		if draft.ExternalID != "" {
			namesake = cmp.Or(namesake, v.recall(externalKey(draft), draft))
		}
		if draft.Slug == "" {
			return cmp.Or(same, v.recall(previewKey(draft), draft)), nil, namesake
		}
		return same, cmp.Or(holder, v.recall(previewKey(draft), draft)), namesake
	})
	for _, l := range p.fresh {
		if l.Slug != "" || l.RequestHash != nil {
			v.made[previewKey(l)] = previewedOf(l)
		}
		for _, alias := range l.Aliases {
			v.made[previewKey(&Link{Domain: l.Domain, Slug: alias})] = previewedOf(l)
		}
		if l.ExternalID != "" {
			v.made[externalKey(l)] = previewedOf(l)
		}
	}
	return v.service.results(ctx, b, p)
}

// recall returns a stand-in for the link that an earlier batch made in a draft's place, or nil. It has the draft's
// URL and settings only where the hashes show that the link had them too.
func (v *Preview) recall(key uint64, draft *Link) *Link {
	earlier, ok := v.made[key]
	if !ok {
		return nil
	}
	l, own := *draft, previewedOf(draft)
	if earlier.request != own.request {
		l.RequestHash, l.Settings = nil, defaultSettings()
	}
	if earlier.url == own.url {
		l.URL = draft.URL
	}
	return &l
}

func previewKey(l *Link) uint64 {
	if l.Slug == "" {
		return xxh3.Hash(l.RequestHash)
	}
	return xxh3.HashString(fmt.Sprint(l.Domain, "/", l.Slug))
}

func externalKey(l *Link) uint64 { return xxh3.HashString("external id " + l.ExternalID) }

func previewedOf(l *Link) previewed {
	return previewed{url: xxh3.HashString(l.URL), request: xxh3.Hash(l.requestDigest())}
}
