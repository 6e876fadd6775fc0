package dashboard_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/dashboard"
)

func ask(t *testing.T, method, target, encoding string) *httptest.ResponseRecorder {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), method, target, nil)
	request.Header.Set("Accept-Encoding", encoding)
	reply := httptest.NewRecorder()
	dashboard.Handler().ServeHTTP(reply, request)
	return reply
}

func TestEveryPageAddressGivesTheAppUncached(t *testing.T) {
	for _, target := range []string{"/", "/index.html", "/links/12?tab=history", "/api/docs", "/report/a.b", "/assets", "/../go.mod"} {
		reply := ask(t, http.MethodGet, target, "")
		if reply.Code != http.StatusOK || !strings.Contains(reply.Body.String(), `id="root"`) || reply.Header().Get("Cache-Control") != "no-store" {
			t.Errorf("%s: got %d, %v", target, reply.Code, reply.Header())
		}
	}
}

func TestThePolicyIsStrictAndItsNonceIsNewEachTime(t *testing.T) {
	seen := map[string]bool{}
	for range 2 {
		reply := ask(t, http.MethodGet, "/", "")
		policy := reply.Header().Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || regexp.MustCompile(`unsafe|[*:]`).MatchString(policy) {
			t.Fatalf("the policy allows too much: %s", policy)
		}
		nonce := regexp.MustCompile(`'nonce-(\w+)'`).FindStringSubmatch(policy)[1]
		if seen[nonce] || !strings.Contains(reply.Body.String(), `nonce="`+nonce+`"`) {
			t.Errorf("nonce %s is repeated, or missing from the page", nonce)
		}
		seen[nonce] = true
	}
}

func TestThePagesScriptsAndStylesAreCompressedAndCachedForGood(t *testing.T) {
	assets := regexp.MustCompile(`/assets/index-[\w-]+\.(js|css)`).FindAllString(ask(t, http.MethodGet, "/", "").Body.String(), -1)
	if len(assets) < 2 {
		t.Fatalf("the page names only %v", assets)
	}
	for _, asset := range assets {
		header := ask(t, http.MethodGet, asset, "gzip").Header()
		if header.Get("Content-Encoding") != "gzip" || !strings.Contains(header.Get("Cache-Control"), "immutable") {
			t.Errorf("%s: got %v", asset, header)
		}
	}
}

func TestAMissingAssetOrAWriteIsNotAnsweredWithThePage(t *testing.T) {
	if reply := ask(t, http.MethodGet, "/assets/of-an-older-release.js", ""); reply.Code != http.StatusNotFound {
		t.Errorf("a missing asset: got %d", reply.Code)
	}
	if reply := ask(t, http.MethodPost, "/links", ""); reply.Code != http.StatusMethodNotAllowed {
		t.Errorf("a POST: got %d", reply.Code)
	}
}
