package single

import (
	"net/http"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestRegisteringAHostStopsNoOtherWorkspaceFromLinkingThere(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	const host, page = "shop.example.com", "https://shop.example.com/sale"
	claimant := p.NewWorkspace(t, "Claimant")
	claimant.Call(t, http.MethodPost, "/domains", harness.Object{"host": host}).Expect(t, http.StatusCreated)
	// A link at the very address proves no more than the registration does.
	claimant.Create(t, harness.Object{"url": "https://example.org/", "domain": host, "slug": "sale"})

	l := p.Create(t, harness.Object{"url": page})
	harness.Equal(t, "the destination", p.Visit(t, "/"+l.Slug).Header.Get("Location"), page)
	p.Call(t, http.MethodPatch, "/links/"+l.ID, harness.Object{"url": page + "/2", "expired_url": page}).Expect(t, http.StatusOK)
	p.Call(t, http.MethodPost, "/domains", harness.Object{"host": "go.example.com", "root_url": page}).Expect(t, http.StatusCreated)
	imports(t, p.Client, "links", "url\n"+page+"/3", importCounts{Created: 1})

	refusal(t, p.Call(t, http.MethodPost, "/links", harness.Object{"url": page, "domain": host}), 422, "invalid_domain", "not registered")
	refusal(t, p.Call(t, http.MethodPost, "/domains", harness.Object{"host": host}), 409, "domain_taken", host)
	for _, own := range []string{page, l.ShortURL} {
		refusal(t, claimant.Call(t, http.MethodPost, "/links", harness.Object{"url": own}), 422, "own_link", "our own")
	}
}
