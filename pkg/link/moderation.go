package link

import (
	"context"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/hoptrail/hoptrail/pkg/account"
	"github.com/hoptrail/hoptrail/pkg/fault"
)

// maxBlockedHosts is bounded because each creation reads the list.
const maxBlockedHosts = 10_000

// AllWorkspaces makes Store.EachLink visit every link.
const AllWorkspaces int64 = 0

// Inspect returns the link behind a short URL or a slug of the default domain, in any workspace. It is for the admin.
func (s *Service) Inspect(ctx context.Context, shortURL string) (Link, error) {
	directory, err := s.Directory(ctx)
	if err != nil {
		return Link{}, err
	}
	shortURL = strings.TrimSpace(shortURL)
	a, ours := directory.Locate(shortURL)
	if !ours {
		a = Address{Domain: DefaultDomain, Slug: shortURL}
	}
	return s.at(ctx, a)
}

// TakeDown stops any workspace's link from redirecting, or lets it redirect again. It is for the admin.
func (s *Service) TakeDown(ctx context.Context, admin account.Actor, id int64, down bool) (Link, error) {
	return one(s.takeDown(ctx, admin, []int64{id}, down))
}

func (s *Service) takeDown(ctx context.Context, admin account.Actor, ids []int64, down bool) ([]Link, error) {
	return s.change(ctx, admin, ids, func(l *Link) (Entry, error) {
		if l.TakenDown == down {
			return Entry{}, nil
		}
		if l.TakenDown = down; down {
			return Entry{Action: TakenDown}, nil
		}
		return Entry{Action: Reinstated}, nil
	})
}

// BlockedHosts returns the hosts that no link may lead to.
func (s *Service) BlockedHosts(ctx context.Context) ([]string, error) {
	return s.store.BlockedHosts(ctx)
}

// Block refuses new links to a host and its subdomains, and takes down those that lead there. It returns the host as
// it is listed, and how many links it took down.
func (s *Service) Block(ctx context.Context, admin account.Actor, typed string) (string, int, error) {
	host, err := CleanHost(strings.TrimPrefix(strings.TrimSpace(typed), "*."))
	if err != nil {
		return "", 0, err
	}
	hosts, err := s.store.BlockedHosts(ctx)
	if err != nil {
		return "", 0, err
	}
	if len(hosts) >= maxBlockedHosts {
		return "", 0, fault.New(fault.Conflict, "too_many_hosts", "The list has reached its limit of %d hosts.", maxBlockedHosts)
	}
	if err := s.store.BlockHost(ctx, host); err != nil {
		return "", 0, err
	}
	ids, err := s.linksLeadingTo(ctx, host)
	if err != nil {
		return "", 0, err
	}
	for batch := range slices.Chunk(ids, MaxBatch) {
		if _, err := s.takeDown(ctx, admin, batch, true); err != nil {
			return "", 0, err
		}
	}
	return host, len(ids), nil
}

func (s *Service) linksLeadingTo(ctx context.Context, host string) ([]int64, error) {
	policy := Policy{Blocked: map[string]bool{host: true}}
	leadsThere := func(destination string) bool {
		scheme, rest, _ := strings.Cut(destination, "://")
		parsed, err := whatwg.Parse(scheme + "://" + rest[:authorityEnd(rest)])
		if err != nil {
			return false
		}
		_, blocked := policy.blocks(parsed.Hostname())
		return blocked
	}
	var ids []int64
	err := s.store.EachLink(ctx, AllWorkspaces, func(l *Link) error {
		if !l.TakenDown && slices.ContainsFunc(l.destinations(), leadsThere) {
			ids = append(ids, l.ID)
		}
		return nil
	})
	return ids, err
}

// Unblock allows new links to a host again. Links that were taken down stay down.
func (s *Service) Unblock(ctx context.Context, typed string) error {
	host, err := CleanHost(typed)
	if err != nil {
		return err
	}
	return s.store.UnblockHost(ctx, host)
}
