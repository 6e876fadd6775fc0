package transfer_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

func TestALogWithoutAgentsIsJudgedByItsSignsAndAnExportCarriesThem(t *testing.T) {
	const links = "slug,url\nnews,example.com/?utm_medium=email\n"
	show := func(c *clickstore.Click) string { return c.BotReason + ":" + (c.Signs &^ sign.Inspected).String() }
	want := []string{"scanner:mail_filter", "scanner:no_address scrambled_utm", ":"}
	in := newInstall(t)
	in.importLinks(links, counts{Created: 1})
	in.imports(transfer.Clicks, "slug,time,ip,utm_medium\nnews,2024-01-01,40.107.218.9,\nnews,2024-01-02,,fzbvy\nnews,2024-01-03,81.2.69.142,\n",
		transfer.Choices{}, counts{Created: 3})
	in.equal("imported", in.storedClicks(show), want)

	var file strings.Builder
	all := clickstore.Query{Workspace: in.actor.Workspace, From: time.Unix(0, 0), To: time.Now(), Traffic: clickstore.All}
	in.must(in.transfer.ExportClicks(t.Context(), all, sheet.CSV, &file))
	t.Run("in another install", func(t *testing.T) {
		other := newInstall(t)
		other.importLinks(links, counts{Created: 1})
		other.imports(transfer.Clicks, file.String(), transfer.Choices{}, counts{Created: 3})
		other.equal("imported", other.storedClicks(show), want)
	})
}
