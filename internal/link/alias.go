package link

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// MaxAliases is how many further slugs a link may have.
const MaxAliases = 20

// Aliases are further slugs of a link, on its domain. No alias is another link's slug or alias.
type Aliases []string

// MarshalJSON writes no aliases as an empty list.
func (a Aliases) MarshalJSON() ([]byte, error) { return json.Marshal(append([]string{}, a...)) }

// UnmarshalJSON reads an empty list as no aliases.
func (a *Aliases) UnmarshalJSON(text []byte) error {
	err := json.Unmarshal(text, (*[]string)(a))
	if len(*a) == 0 {
		*a = nil
	}
	return err
}

// Addresses returns every address at which the link answers, its own first. A draft may have no slug yet.
func (l *Link) Addresses() []Address {
	addresses := make([]Address, 0, 1+len(l.Aliases))
	if l.Slug != "" {
		addresses = append(addresses, l.Address())
	}
	for _, alias := range l.Aliases {
		addresses = append(addresses, Address{Domain: l.Domain, Slug: alias})
	}
	return addresses
}

// AddressesBeyond returns the link's addresses that another version of it does not have.
func (l *Link) AddressesBeyond(other *Link) []Address {
	others := other.Addresses()
	return slices.DeleteFunc(l.Addresses(), func(a Address) bool { return slices.Contains(others, a) })
}

// applyAliases follows the rest of a request. held is the link's slug and aliases from before the request.
func (f *Fields) applyAliases(l *Link, held []string, mayUseScarceSlug bool) error {
	given := slices.DeleteFunc(slices.Clone(l.Aliases), func(alias string) bool {
		return slices.ContainsFunc(f.RemoveAliases, func(typed string) bool { return norm.NFC.String(strings.TrimSpace(typed)) == alias })
	})
	given = append(given, f.AddAliases...)
	if f.KeepSlug && held[0] != "" {
		given = append(given, held[0])
	}
	l.Aliases = nil
	for _, typed := range given {
		alias, err := CleanSlug(strings.TrimSpace(typed))
		switch {
		case err != nil:
			return fault.BadField("aliases", "The alias %.60q: %v", typed, err)
		case alias == l.Slug || slices.Contains(l.Aliases, alias):
		case scarce(alias) && !mayUseScarceSlug && !slices.Contains(held, alias):
			return fault.BadField("aliases", "Aliases of one or two characters are kept for admins and imports.")
		case len(l.Aliases) == MaxAliases:
			return fault.BadField("aliases", "A link can have %d aliases at most. Remove one first.", MaxAliases)
		default:
			l.Aliases = append(l.Aliases, alias)
		}
	}
	return nil
}

// takenAlias returns the refusal of a draft that asks for an alias which the store or its batch has, or nil.
func takenAlias(draft *Link, stored lookup, planned map[Address]*Link) error {
	for _, alias := range draft.Aliases {
		there := &Link{Domain: draft.Domain, Slug: alias}
		if _, holder, _ := stored(there); holder != nil || planned[there.Address()] != nil {
			return aliasTaken(alias)
		}
	}
	return nil
}

// addressTaken names the slug or alias of a changed link that another link has.
func (s *Service) addressTaken(ctx context.Context, l *Link) error {
	holders, err := s.store.LinksAt(ctx, l.Addresses())
	if err != nil {
		return err
	}
	for _, a := range l.Addresses() {
		if holder, ok := holders[a]; ok && holder.ID != l.ID {
			if a.Slug != l.Slug {
				return aliasTaken(a.Slug)
			}
			break
		}
	}
	return slugTaken(l.Slug, false)
}

func aliasTaken(alias string) error {
	err := fault.New(fault.Conflict, "slug_taken", "The alias %q is another link's slug or alias.", alias)
	err.Field = "aliases"
	return err
}
