package backup_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// formatOne is an archive of the first format, from an install that had only the first migration and fewer
// dimensions. It must restore for ever: never edit it.
const formatOne = `hoptrail-backup	1	2025-01-02T03:04:05Z
\Schema	1
\Table	counters	name	value
changes	0
codes	1000
horizon	0
links	1
\Table	settings	name	value
secret.codes	tab\tline\nslash\\
\Table	workspaces	id	name	created_at
1	Shop	1700000000000
\Table	links	id	workspace_id	domain_id	slug	folded_slug	request_hash	shelf	clicks	opening_clicks	used_clicks	max_clicks	archived	taken_down	sample	forward_query	pass_click_id	redirect_status	created_at	updated_at	deleted_at	starts_at	expires_at	former_domain	password_hash	url	expired_url	title	tags	rules	variants	search_text
1	1	1	Kq7	\N	\N	0	1	0	0	0	0	0	0	1	0	302	1700000000000	1700000000000	0	0	0	\N		https://example.com/		春				kq7
\Clicks	workspace	link	time	id	domain	visitor	imported	country
1	1	1709528767008	5	1	6	false	GB
\Conversions	workspace	id	link	click_time	click_id	time	name	external_id	amount	currency
1	9	1	1709528767008	5	1709528767008	sale	o-1	199900	EUR
`

func sealed(t *testing.T, lines string) []byte {
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	return encoder.EncodeAll(fmt.Appendf(nil, "%s\\End\t%x\n", lines, sha256.Sum256([]byte(lines))), nil)
}

func TestAnArchiveFromBeforeLaterMigrationsRestores(t *testing.T) {
	t.Parallel()
	target := newInstall(t)
	must(t, target.restore(sealed(t, formatOne), target.clicks))
	got := target.content()
	secret, err := target.links.Secret(t.Context(), "codes")
	must(t, err)
	if l := got.Links[0]; l.Slug != "Kq7" || l.Custom || l.Title != "春" || l.RequestHash != nil || secret != "tab\tline\nslash\\" {
		t.Fatalf("got %+v and the secret %q", l, secret)
	}
	if got.Clicks[0] != (clickstore.Click{ID: 5, Time: clicked, Workspace: 1, Link: 1, Domain: 1, Visitor: 6, Country: "GB"}) || got.Conversions[0].Amount != 199900 {
		t.Fatalf("got %+v", got)
	}
	// Users came with a later migration.
	if has, err := target.links.HasUsers(t.Context()); has || err != nil {
		t.Fatal(has, err)
	}
}

func TestAnArchiveFromANewerReleaseIsRefusedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	target := newInstall(t)
	for old, newer := range map[string]string{"backup\t1": "backup\t2", "Schema\t1": "Schema\t999", "\tcountry": "\tweather"} {
		if err := target.restore(sealed(t, strings.Replace(formatOne, old, newer, 1)), target.clicks); err == nil || !strings.Contains(err.Error(), "newer Hoptrail") {
			t.Errorf("%q: %v", newer, err)
		}
	}
	target.expect(content{})
}
