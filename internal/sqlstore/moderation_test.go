package sqlstore

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

var moderator = account.Actor{Workspace: 1, Role: account.Owner, Admin: true, Name: "admin"}

func TestALinkThatWasTakenDownCannotGiveUpItsAddress(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Sequence), t.Context()
		l := f.create(link.Request{
			Fields: link.Fields{URL: new("https://spam.example/"), Slug: new("prize")}, Import: &link.Import{FormerDomain: "go.example"},
		}).Link
		domain, err := f.AddDomain(ctx, linkOwner, "go.example", link.DomainFields{})
		f.ok(err)
		_, _, err = f.TakeDown(ctx, moderator, l.ID, true, "")
		f.ok(err)

		for _, move := range []link.Fields{{Slug: new("other")}, {Domain: new("go.example")}} {
			_, err := f.Update(ctx, linkOwner, l.ID, move)
			f.equal("an edit of the address", fault.KindOf(err), fault.Conflict)
		}
		moved, stuck, err := f.Adopt(ctx, linkOwner, domain.ID)
		f.ok(err)
		f.equal("links moved and stuck", []int{moved, stuck}, []int{0, 1})

		edited, err := f.Update(ctx, linkOwner, l.ID, link.Fields{Slug: new("prize"), URL: new("https://example.com/")})
		f.ok(err)
		f.equal("the address after another edit", edited.Address(), l.Address())
	})
}

func TestNoDomainFallsBackToABlockedHost(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Sequence), t.Context()
		domain, err := f.AddDomain(ctx, linkOwner, "go.example", link.DomainFields{
			RootURL: new("https://example.com/"), NotFoundURL: new("https://www.spam.example/prize"),
		})
		f.ok(err)
		_, _, err = f.Block(ctx, moderator, "spam.example")
		f.ok(err)
		directory, err := f.Directory(ctx)
		f.ok(err)
		domain = directory.Domain(domain.ID)
		f.equal("the fallbacks", []string{domain.RootURL, domain.NotFoundURL}, []string{"https://example.com/", ""})
	})
}

func TestATimeWithAnImpossibleOffsetIsABadField(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f := newLinkFixture(t, s, shortcode.Sequence)
		var expiry time.Time
		f.ok(expiry.UnmarshalJSON([]byte(`"2030-06-01T12:00:00+24:00"`)))
		_, err := f.Create(t.Context(), linkOwner, link.Request{Fields: link.Fields{URL: new("https://example.com/"), ExpiresAt: &expiry}})
		f.equal("the kind of error", fault.KindOf(err), fault.Invalid)
	})
}
