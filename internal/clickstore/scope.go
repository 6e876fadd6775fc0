package clickstore

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"
)

// everything is the key of the scope that has no filter.
const everything = 0

// Scope is the clicks of a workspace that some filters select, at any time and of any traffic. A rollup counts one scope.
// It names links by their ids, so a change of tags makes another scope and leaves none out of date.
type Scope struct {
	Workspace int64
	Filters   []Filter
	// Links holds at most one set.
	Links []LinkSet
}

// ScopeOf returns the scope of a query. The order of its filters, values and links makes no difference.
func ScopeOf(q Query) Scope {
	scope := Scope{Workspace: q.Workspace, Links: mergeLinks(q.Links)}
	for _, f := range q.Filters {
		// Stored text is valid UTF-8, and JSON would turn any other into something that could match.
		f.Values = slices.DeleteFunc(sortedSet(f.Values), func(value string) bool { return !utf8.ValidString(value) })
		scope.Filters = append(scope.Filters, f)
	}
	slices.SortFunc(scope.Filters, func(a, b Filter) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return scope
}

func sortedSet[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// mergeLinks returns one set that keeps what all the sets keep, or none if that is every link.
func mergeLinks(sets []LinkSet) []LinkSet {
	first := slices.IndexFunc(sets, func(set LinkSet) bool { return !set.Exclude })
	if first < 0 {
		var left []int64
		for _, set := range sets {
			left = append(left, set.IDs...)
		}
		if len(left) == 0 {
			return nil
		}
		return []LinkSet{{IDs: sortedSet(left), Exclude: true}}
	}
	kept := sortedSet(sets[first].IDs)
	for i, set := range sets {
		if i != first {
			ids := sortedSet(set.IDs)
			kept = slices.DeleteFunc(kept, func(id int64) bool {
				_, found := slices.BinarySearch(ids, id)
				return found == set.Exclude
			})
		}
	}
	return []LinkSet{{IDs: kept}}
}

func (s Scope) definition() []byte {
	text, _ := json.Marshal(s) // It holds only numbers and text.
	return text
}

// Key names the scope among those of all workspaces.
func (s Scope) Key() int64 {
	if len(s.Filters) == 0 && len(s.Links) == 0 {
		return everything
	}
	digest := sha256.Sum256(s.definition())
	return max(1, int64(binary.BigEndian.Uint64(digest[:])>>1))
}

// without returns the scope with no filter on a dimension, and the scope of those filters alone.
func (s Scope) without(d Dimension) (rest, own Scope) {
	rest, own = Scope{Workspace: s.Workspace, Links: s.Links}, Scope{Workspace: s.Workspace}
	if d == ByLink {
		rest.Links, own.Links = nil, s.Links
	}
	for _, f := range s.Filters {
		if f.Dimension == d {
			own.Filters = append(own.Filters, f)
		} else {
			rest.Filters = append(rest.Filters, f)
		}
	}
	return rest, own
}

// shelf is where the rollups of one scope are kept.
type shelf struct{ workspace, scope int64 }

// table returns the scope's own "slots", "rollups" or "earnings".
func (s shelf) table(name string) string {
	if s.scope == everything {
		return name
	}
	return "scoped_" + name
}

// owns is the condition that a row of such a table is the scope's.
func (s shelf) owns() string {
	if s.scope == everything {
		return fmt.Sprintf("workspace = %d", s.workspace)
	}
	return fmt.Sprintf("workspace = %d AND scope = %d", s.workspace, s.scope)
}
