package sqlstore

import (
	"testing"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

func TestAWebhookKeepsItsLinksWhenTheirTagIsRenamed(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Sequence), t.Context()
		folder, err := f.AddFolder(ctx, linkOwner, link.FolderFields{Name: new("Board"), Limited: new(true)})
		f.ok(err)
		for _, in := range []int64{0, folder.ID} {
			f.create(link.Request{Fields: link.Fields{URL: new("https://example.com/"), Tags: &[]string{"old"}, Folder: &in}})
		}
		w := outbox.Webhook{Workspace: 1, Choice: outbox.Choice{Tags: []string{"other", "old"}}}
		_, err = s.AddWebhook(ctx, &w, 1)
		f.ok(err)

		// The outsider leaves the old tag on the hidden link, so the webhook needs both until the owner has renamed it too.
		outsider := account.Actor{Workspace: 1, Role: account.Editor, Hidden: []int64{folder.ID}}
		for i, want := range [][]string{{"other", "old", "new"}, {"other", "new"}} {
			changed, _, err := f.RenameTags(ctx, []account.Actor{outsider, linkOwner}[i], []string{"old"}, "new")
			f.ok(err)
			w, err = s.Webhook(ctx, 1, w.ID)
			f.ok(err)
			f.equal("changed links, and the webhook's tags", []any{changed, w.Tags}, []any{1, want})
		}
	})
}
