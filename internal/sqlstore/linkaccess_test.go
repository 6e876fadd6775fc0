package sqlstore

import (
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

func TestTheLinkServiceItselfRefusesWhoeverLacksTheAccess(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Sequence), t.Context()
		type actor = account.Actor
		const unknown, members = 9999, "viewer editor owner"
		for name, c := range map[string]struct {
			allowed string
			call    func(actor) error
		}{
			"Get":          {members, func(by actor) error { _, err := f.Get(ctx, by, unknown); return err }},
			"Find":         {members, func(by actor) error { _, err := f.Find(ctx, by, link.Address{}); return err }},
			"List":         {members, func(by actor) error { _, _, err := f.List(ctx, by, link.Listing{Limit: 1}); return err }},
			"Tags":         {members, func(by actor) error { _, err := f.Tags(ctx, by); return err }},
			"Totals":       {members, func(by actor) error { _, _, err := f.Totals(ctx, by); return err }},
			"Domains":      {members, func(by actor) error { _, err := f.Domains(ctx, by); return err }},
			"WaitingLinks": {members, func(by actor) error { _, err := f.WaitingLinks(ctx, by, link.Domain{}); return err }},
			"AddDomain":    {"owner", func(by actor) error { _, err := f.AddDomain(ctx, by, "go.example", link.DomainFields{}); return err }},
			"UpdateDomain": {"owner", func(by actor) error { _, err := f.UpdateDomain(ctx, by, unknown, link.DomainFields{}); return err }},
			"RemoveDomain": {"owner", func(by actor) error { return f.RemoveDomain(ctx, by, unknown) }},
			"Adopt":        {"owner", func(by actor) error { _, _, err := f.Adopt(ctx, by, unknown); return err }},
			"Inspect":      {"admin", func(by actor) error { _, err := f.Inspect(ctx, by, "menu"); return err }},
			"TakeDown":     {"admin", func(by actor) error { _, _, err := f.TakeDown(ctx, by, unknown, true, ""); return err }},
			"Dossier":      {"admin", func(by actor) error { _, err := f.Dossier(ctx, by, link.Link{}); return err }},
			"BlockedHosts": {"admin", func(by actor) error { _, err := f.BlockedHosts(ctx, by); return err }},
			"Block":        {"admin", func(by actor) error { _, _, err := f.Block(ctx, by, "spam.example"); return err }},
			"Unblock":      {"admin", func(by actor) error { return f.Unblock(ctx, by, "spam.example") }},
		} {
			for who, by := range map[string]actor{
				"reader": {Workspace: 1, Report: &account.Scope{Tag: "spring"}}, "admin": {Admin: true},
				"viewer": {Workspace: 1, Role: account.Viewer}, "editor": {Workspace: 1, Role: account.Editor}, "owner": linkOwner,
			} {
				if err := c.call(by); (fault.KindOf(err) == fault.Forbidden) == slices.Contains(strings.Fields(c.allowed), who) {
					t.Errorf("%s by %s: got %v", name, who, err)
				}
			}
		}
	})
}
