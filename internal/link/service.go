package link

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/password"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

// ErrTaken is a Store's answer when an address, an external id or a request hash already belongs to a link.
var ErrTaken = errors.New("the address or the request has a link")

// Store keeps links. A method that names one link answers a NotFound fault when there is none.
type Store interface {
	VariantLog
	FolderStore
	TagStore
	TemplateStore
	Workspace(ctx context.Context, id int64) (account.Workspace, error)
	LinksByID(ctx context.Context, ids []int64) (map[int64]Link, error)
	// LinkAt and LinksAt find a link by its slug or an alias.
	LinkAt(ctx context.Context, a Address) (Link, error)
	// SlugsLike returns up to two custom slugs or aliases of different undeleted links that equal the address's, letter case aside.
	SlugsLike(ctx context.Context, a Address) ([]string, error)
	LinksAt(ctx context.Context, addresses []Address) (map[Address]Link, error)
	// LinksByRequest is keyed by the hash's bytes.
	LinksByRequest(ctx context.Context, hashes [][]byte) (map[string]Link, error)
	LinksByExternalID(ctx context.Context, workspace int64, ids []string) (map[string]Link, error)
	ListLinks(ctx context.Context, q Query) ([]Link, error)
	CountLinks(ctx context.Context, q Query) (Count, error)
	EachLink(ctx context.Context, workspace int64, visit func(*Link) error) error
	LinkTotals(ctx context.Context, workspace int64, hidden []int64) (links, clicks int64, err error)
	History(ctx context.Context, link, before int64, limit int) ([]Entry, error)

	// LeaseCodes reserves n numbers of the code sequence and returns the last.
	LeaseCodes(ctx context.Context, n int64) (int64, error)
	// InsertLinks stores all of the links or none, and sets their ids. The links in release lose their request hash first.
	InsertLinks(ctx context.Context, links []*Link, release []int64, entry Entry) error
	// UpdateLinks locks links, passes each to change, and saves those for which it returns an entry with an action:
	// all of them, or none.
	UpdateLinks(ctx context.Context, ids []int64, change func(*Link) (Entry, error)) ([]Link, error)
	// PurgeLinks removes the links of a workspace for good, and returns the ids that it found.
	PurgeLinks(ctx context.Context, workspace int64, ids []int64, now time.Time) ([]int64, error)
	// PurgeDeletedLinks is PurgeLinks, but answers NotDeleted unless all of the links are in the bin.
	PurgeDeletedLinks(ctx context.Context, workspace int64, ids []int64, now time.Time) ([]int64, error)

	Domains(ctx context.Context) ([]Domain, error)
	AddDomain(ctx context.Context, d *Domain) error
	UpdateDomain(ctx context.Context, d Domain, now time.Time) error
	RemoveDomain(ctx context.Context, id int64, now time.Time) error
	DomainFiles(ctx context.Context, domain int64) (Files, error)
	SetDomainFiles(ctx context.Context, d Domain, files Files, now time.Time) error
	LinksFormerlyOn(ctx context.Context, workspace int64, host string) ([]int64, error)
	BlockedHosts(ctx context.Context) ([]string, error)
	BlockHost(ctx context.Context, host string) error
	UnblockHost(ctx context.Context, host string) error
}

// Options configure a Service.
type Options struct {
	Base   Origin
	Codes  *shortcode.Generator
	Hasher *password.Hasher
	Now    func() time.Time
	// Dashboard is the host that the links' HTTPS port gives to the dashboard, or "".
	Dashboard string
	// Schemes are allowed in destinations beside http and https.
	Schemes []string
	// DefaultTTL is the lifetime of links that name no expiry, or 0.
	DefaultTTL time.Duration
	// Warm, if set, is told of new links other than imported ones, to put them in a shared cache.
	Warm func(ctx context.Context, links []*Link)
}

// Service applies the rules of links, for the API, the importer and the compatibility endpoints alike.
type Service struct {
	store   Store
	options Options

	// creating makes this process's creations take turns, and guards numbers.
	creating sync.Mutex
	numbers  numberRange
}

// NewService returns a Service, or an error that names a scheme which cannot be allowed.
func NewService(store Store, options Options) (*Service, error) {
	options.Schemes = slices.Clone(options.Schemes)
	for i, given := range options.Schemes {
		scheme := strings.ToLower(strings.TrimRight(strings.TrimSpace(given), ":/"))
		if schemePattern.FindString(scheme+":") != scheme+":" || slices.Contains(unsafeSchemes, scheme) {
			return nil, fmt.Errorf("the scheme %q cannot be allowed in destinations", given)
		}
		options.Schemes[i] = scheme
	}
	return &Service{store: store, options: options}, nil
}

func (s *Service) now() time.Time { return s.options.Now().UTC().Truncate(time.Millisecond) }

// Directory returns the domains as they are now.
func (s *Service) Directory(ctx context.Context) (*Directory, error) {
	domains, err := s.store.Domains(ctx)
	return NewDirectory(s.options.Base, domains), err
}

// policy returns where the links of the actor's workspace may lead.
func (s *Service) policy(ctx context.Context, actor account.Actor) (Policy, error) {
	directory, err := s.Directory(ctx)
	if err != nil {
		return Policy{}, err
	}
	hosts, err := s.store.BlockedHosts(ctx)
	p := Policy{Directory: directory.seenBy(actor.Workspace), Schemes: s.options.Schemes, Blocked: make(map[string]bool, len(hosts))}
	for _, host := range hosts {
		p.Blocked[host] = true
	}
	return p, err
}

// Get returns a link of the actor's workspace, deleted or not.
func (s *Service) Get(ctx context.Context, actor account.Actor, id int64) (Link, error) {
	if err := actor.Require(account.Members); err != nil {
		return Link{}, err
	}
	links, err := s.store.LinksByID(ctx, []int64{id})
	if err != nil {
		return Link{}, err
	}
	if l, ok := links[id]; ok && l.VisibleTo(actor) {
		return l, nil
	}
	return Link{}, fault.Missing("link")
}

// Find returns the undeleted link of the actor's workspace at an address.
func (s *Service) Find(ctx context.Context, actor account.Actor, a Address) (Link, error) {
	if err := actor.Require(account.Members); err != nil {
		return Link{}, err
	}
	l, err := s.at(ctx, a)
	if err == nil && (!l.VisibleTo(actor) || l.Shelf() == Bin) {
		return Link{}, fault.Missing("link")
	}
	return l, err
}

// SimilarSlug returns another chosen slug on a link's domain that differs from its own only in letter case, or "".
// Both links work, but people who type one of them will mix them up.
func (s *Service) SimilarSlug(ctx context.Context, actor account.Actor, l Link) (string, error) {
	if !l.Custom {
		return "", nil
	}
	slugs, err := s.store.SlugsLike(ctx, l.Address())
	for _, slug := range slugs {
		if slug == l.Slug || slices.Contains(l.Aliases, slug) {
			continue
		}
		if len(actor.Hidden) > 0 {
			if other, err := s.store.LinkAt(ctx, Address{Domain: l.Domain, Slug: slug}); err != nil || !actor.Sees(other.Folder) {
				return "", err
			}
		}
		return slug, err
	}
	return "", err
}

func (s *Service) at(ctx context.Context, a Address) (Link, error) {
	slug, err := CleanSlug(a.Slug)
	if err != nil {
		return Link{}, fault.Missing("link")
	}
	return s.store.LinkAt(ctx, Address{Domain: a.Domain, Slug: slug})
}

// hashPassword returns what a sent password is stored as. An empty one removes the protection.
func (s *Service) hashPassword(ctx context.Context, sent *string) (*string, error) {
	if sent == nil || *sent == "" {
		return sent, nil
	}
	hash, err := s.options.Hasher.Hash(ctx, *sent)
	return &hash, err
}
