package redirector

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/click"
)

func TestWithoutTheStoreACachedLinkAnswersAtEachOfItsPaths(t *testing.T) {
	t.Parallel()
	var clicks atomic.Int64
	r := start(t, func(*click.Event) { clicks.Add(1) })
	must(t, r.store.InsertLinks(t.Context(), []*link.Link{{Workspace: 1, Domain: link.DefaultDomain, Slug: "guide", Settings: link.Settings{
		URL: "https://example.com/docs", RedirectStatus: http.StatusFound, Extras: link.Extras{ForwardPath: true},
	}}}, nil, link.Entry{Action: link.Created}))
	expect(t, r.ask(t, "/plain"), http.StatusFound)
	expect(t, r.ask(t, "/guide"), http.StatusFound)
	must(t, r.store.Close())
	for path, status := range map[string]int{
		"/guide/intro": 302, "/guide/a/b/c&utm_source=mail": 302, "/plain&utm_source=mail": 302, "/plain+": 200,
		"/plain/below": 503, "/cold&utm_source=mail": 503, "/cold+": 503,
	} {
		t.Run(path, func(t *testing.T) { expect(t, r.ask(t, path), status) })
	}
	if got := clicks.Load(); got != 5 {
		t.Errorf("%d clicks for five redirects", got)
	}
}
