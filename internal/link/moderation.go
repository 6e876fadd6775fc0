package link

import (
	"context"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// maxBlockedHosts is bounded because each creation reads the list.
const maxBlockedHosts = 10_000

// AllWorkspaces makes Store.EachLink visit every link.
const AllWorkspaces int64 = 0

// Inspect returns the link behind a short URL or a slug of the default domain, in any workspace.
func (s *Service) Inspect(ctx context.Context, admin account.Actor, shortURL string) (Link, error) {
	if err := admin.Require(account.Admins); err != nil {
		return Link{}, err
	}
	directory, err := s.Directory(ctx)
	if err != nil {
		return Link{}, err
	}
	shortURL = strings.TrimSpace(shortURL)
	a, ours := directory.Locate(shortURL)
	if !ours {
		a = Address{Domain: DefaultDomain, Slug: shortURL}
	}
	return s.visited(ctx, a)
}

// TakeDown stops any workspace's link from redirecting, or lets it redirect again. The reason, which may be empty, goes into
// the link's history. It returns that entry, which has no action if the link was in that state already.
func (s *Service) TakeDown(ctx context.Context, admin account.Actor, id int64, down bool, reason string) (Link, Entry, error) {
	if err := admin.Require(account.Admins); err != nil {
		return Link{}, Entry{}, err
	}
	why, err := reasonEdits(reason)
	if err != nil {
		return Link{}, Entry{}, err
	}
	var entry Entry
	l, err := one(s.change(ctx, admin, []int64{id}, func(l *Link) (Entry, error) {
		if l.Workspace == account.NoWorkspace {
			return Entry{}, fault.Missing("link")
		}
		entry = takeDown(l, down, why)
		return entry, nil
	}))
	return l, entry, err
}

func takeDown(l *Link, down bool, why []Edit) Entry {
	if l.TakenDown == down {
		return Entry{}
	}
	if l.TakenDown = down; down {
		return Entry{Action: TakenDown, Edits: why}
	}
	return Entry{Action: Reinstated, Edits: why}
}

// mayFreeSlug keeps a link that was taken down at its address, where the same link could otherwise be made again.
func mayFreeSlug(actor account.Actor, l *Link) error {
	if l.TakenDown && !actor.Admin {
		return fault.New(fault.Conflict, "taken_down", "The admin has taken this link down, so its slug cannot be freed.")
	}
	return nil
}

// BlockedHosts returns the hosts that no link may lead to.
func (s *Service) BlockedHosts(ctx context.Context, admin account.Actor) ([]string, error) {
	if err := admin.Require(account.Admins); err != nil {
		return nil, err
	}
	return s.store.BlockedHosts(ctx)
}

// Block refuses new links to a host and its subdomains, takes down those that lead there, and clears the domains'
// fallbacks that do. It returns the host as it is listed, and how many links it took down.
func (s *Service) Block(ctx context.Context, admin account.Actor, typed string) (string, int, error) {
	if err := admin.Require(account.Admins); err != nil {
		return "", 0, err
	}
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
	blocked := Policy{Blocked: map[string]bool{host: true}}
	if err := s.clearFallbacks(ctx, blocked); err != nil {
		return "", 0, err
	}
	ids, err := s.linksBlockedBy(ctx, blocked)
	if err != nil {
		return "", 0, err
	}
	why := []Edit{{Field: reasonField, To: "The host " + host + " is blocked."}}
	for batch := range slices.Chunk(ids, MaxBatch) {
		if _, err := s.change(ctx, admin, batch, func(l *Link) (Entry, error) { return takeDown(l, true, why), nil }); err != nil {
			return "", 0, err
		}
	}
	return host, len(ids), nil
}

// blocksURL reports whether a stored destination is on a blocked host.
func (p Policy) blocksURL(destination string) bool {
	scheme, rest, _ := strings.Cut(destination, "://")
	parsed, err := whatwg.Parse(scheme + "://" + rest[:authorityEnd(rest)])
	if err != nil {
		return false
	}
	_, blocked := p.blocks(parsed.Hostname())
	return blocked
}

// clearFallbacks matters because a link that is taken down sends its visitors to its domain's not-found destination.
func (s *Service) clearFallbacks(ctx context.Context, p Policy) error {
	domains, err := s.store.Domains(ctx)
	if err != nil {
		return err
	}
	for _, d := range domains {
		cleared := d
		for _, url := range []*string{&cleared.RootURL, &cleared.NotFoundURL} {
			if p.blocksURL(*url) {
				*url = ""
			}
		}
		if cleared != d {
			if err := s.store.UpdateDomain(ctx, cleared, s.now()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Service) linksBlockedBy(ctx context.Context, p Policy) ([]int64, error) {
	var ids []int64
	err := s.store.EachLink(ctx, AllWorkspaces, func(l *Link) error {
		if !l.TakenDown && slices.ContainsFunc(l.destinations(), p.blocksURL) {
			ids = append(ids, l.ID)
		}
		return nil
	})
	return ids, err
}

// Unblock allows new links to a host again. Links that were taken down stay down.
func (s *Service) Unblock(ctx context.Context, admin account.Actor, typed string) error {
	if err := admin.Require(account.Admins); err != nil {
		return err
	}
	host, err := CleanHost(typed)
	if err != nil {
		return err
	}
	return s.store.UnblockHost(ctx, host)
}
