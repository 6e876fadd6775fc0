package link

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// maxDomains is for the whole instance, since every redirector holds the list.
const maxDomains = 10_000

// DomainFields are the parts of a domain that can change. Nil is a field that was not sent.
type DomainFields struct {
	RootURL     *string
	NotFoundURL *string
	// Files replace all of the domain's.
	Files *Files
}

// apply puts the destinations into the domain, and cleans the files in place.
func (f DomainFields) apply(d *Domain, p Policy) error {
	return cmp.Or(
		clean(f.Files, f.Files, cleanFiles),
		clean(&d.RootURL, f.RootURL, p.optionalDestination("root_url")),
		clean(&d.NotFoundURL, f.NotFoundURL, p.optionalDestination("not_found_url")),
	)
}

// Domains returns the domains on which a workspace may make links, the default one first.
func (d *Directory) Domains(workspace int64) []Domain {
	domains := []Domain{d.byID[DefaultDomain]}
	for _, domain := range d.byHost {
		if domain.Workspace == workspace {
			domains = append(domains, domain)
		}
	}
	slices.SortFunc(domains, func(a, b Domain) int { return cmp.Compare(a.Host, b.Host) })
	return domains
}

// seenBy leaves out the hosts of other workspaces. Nobody proves that they own the host that they register, so one
// workspace's claim must not stop another from linking to a site there.
func (d *Directory) seenBy(workspace int64) *Directory {
	seen := *d
	seen.byHost = maps.Clone(d.byHost)
	maps.DeleteFunc(seen.byHost, func(_ string, domain Domain) bool { return domain.Workspace != workspace })
	return &seen
}

// own returns a domain that the actor may change. The default one is the admin's, since all workspaces share it.
func (d *Directory) own(actor account.Actor, id int64) (Domain, error) {
	domain, ok := d.byID[id]
	switch {
	case id == DefaultDomain && !actor.Admin:
		return Domain{}, fault.New(fault.Forbidden, "forbidden", "All workspaces share the default domain, so only the instance's admin can change it.")
	case id != DefaultDomain && (!ok || domain.Removed || domain.Workspace != actor.Workspace):
		return Domain{}, fault.Missing("domain")
	}
	return domain, nil
}

// AddDomain registers a host for the actor's workspace.
func (s *Service) AddDomain(ctx context.Context, actor account.Actor, typed string, f DomainFields) (Domain, error) {
	if err := actor.Require(account.Owners); err != nil {
		return Domain{}, err
	}
	host, err := CleanHost(typed)
	if err != nil {
		return Domain{}, err
	}
	policy, err := s.policy(ctx, actor)
	if err != nil {
		return Domain{}, err
	}
	all, err := s.Directory(ctx)
	if err != nil {
		return Domain{}, err
	}
	if _, known := all.Lookup(host); known {
		return Domain{}, fault.New(fault.Conflict, "domain_taken", "The domain %s is already registered.", host)
	}
	if host == s.options.Dashboard {
		return Domain{}, fault.New(fault.Conflict, "dashboard_host", "%s is the dashboard's address, so no link could answer there. Use another name.", host)
	}
	if len(all.byHost) >= maxDomains {
		return Domain{}, fault.New(fault.Conflict, "too_many_domains", "This instance has reached its limit of %d domains.", maxDomains)
	}
	d := Domain{Workspace: actor.Workspace, Host: host, CreatedAt: s.now()}
	// The new domain counts as ours already, so that it cannot send its visitors to itself.
	policy.byHost[host] = d
	if err := f.apply(&d, policy); err != nil {
		return Domain{}, err
	}
	if err := s.store.AddDomain(ctx, &d); err != nil {
		return Domain{}, err
	}
	return d, s.saveFiles(ctx, d, f.Files)
}

// UpdateDomain changes where a domain sends the visitors of its root and of unknown slugs, and its verification files.
func (s *Service) UpdateDomain(ctx context.Context, actor account.Actor, id int64, f DomainFields) (Domain, error) {
	if err := actor.Require(account.Owners); err != nil {
		return Domain{}, err
	}
	policy, err := s.policy(ctx, actor)
	if err != nil {
		return Domain{}, err
	}
	d, err := policy.own(actor, id)
	if err != nil {
		return Domain{}, err
	}
	if err := f.apply(&d, policy); err != nil {
		return Domain{}, err
	}
	if err := s.store.UpdateDomain(ctx, d, s.now()); err != nil {
		return Domain{}, err
	}
	return d, s.saveFiles(ctx, d, f.Files)
}

// RemoveDomain unregisters a domain that has no links.
func (s *Service) RemoveDomain(ctx context.Context, actor account.Actor, id int64) error {
	if err := actor.Require(account.Owners); err != nil {
		return err
	}
	if _, err := s.registered(ctx, actor, id); err != nil {
		return err
	}
	return s.store.RemoveDomain(ctx, id, s.now())
}

func (s *Service) registered(ctx context.Context, actor account.Actor, id int64) (Domain, error) {
	if id == DefaultDomain {
		return Domain{}, fault.New(fault.Conflict, "default_domain", "The default domain follows --base-url, and is not registered.")
	}
	directory, err := s.Directory(ctx)
	if err != nil {
		return Domain{}, err
	}
	return directory.own(actor, id)
}

// Domains returns the domains on which the actor's workspace has its links, the default one first.
func (s *Service) Domains(ctx context.Context, actor account.Actor) ([]Domain, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	directory, err := s.Directory(ctx)
	if err != nil {
		return nil, err
	}
	return directory.Domains(actor.Workspace), nil
}

// WaitingLinks counts the workspace's imported links that were on a domain before it was registered here.
func (s *Service) WaitingLinks(ctx context.Context, actor account.Actor, d Domain) (int, error) {
	if err := actor.Require(account.Members); err != nil {
		return 0, err
	}
	if d.ID == DefaultDomain {
		return 0, nil
	}
	ids, err := s.store.LinksFormerlyOn(ctx, actor.Workspace, d.Host)
	if err != nil {
		return 0, err
	}
	hidden, err := s.Hidden(ctx, actor, ids...)
	return len(ids) - len(hidden), err
}

// Adopt moves a domain's waiting links onto it, and returns how many moved and how many found their slug taken or are down.
func (s *Service) Adopt(ctx context.Context, actor account.Actor, id int64) (moved, stuck int, err error) {
	if err := actor.Require(account.Owners); err != nil {
		return 0, 0, err
	}
	d, err := s.registered(ctx, actor, id)
	if err != nil {
		return 0, 0, err
	}
	ids, err := s.store.LinksFormerlyOn(ctx, d.Workspace, d.Host)
	if err != nil {
		return 0, 0, err
	}
	directory, err := s.Directory(ctx)
	if err != nil {
		return 0, 0, err
	}
	// A batch that holds a taken slug is halved until the slug stands alone.
	for pending := slices.Collect(slices.Chunk(ids, MaxBatch)); len(pending) > 0; pending = pending[1:] {
		batch := pending[0]
		_, err := s.changeOwn(ctx, actor, batch, func(l *Link) (Entry, error) {
			if mayFreeSlug(actor, l) != nil {
				return Entry{}, ErrTaken // It stays where it is, as one whose slug is taken does.
			}
			before := *l
			l.Domain, l.FormerDomain = d.ID, ""
			return Entry{Action: Edited, Edits: edits(&before, l, directory)}, nil
		})
		switch {
		case err == nil:
			moved += len(batch)
		case !errors.Is(err, ErrTaken):
			return moved, stuck, err
		case len(batch) == 1:
			stuck++
		default:
			pending = append(pending, batch[:len(batch)/2], batch[len(batch)/2:])
		}
	}
	return moved, stuck, nil
}
