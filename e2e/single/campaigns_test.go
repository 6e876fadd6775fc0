package single

import (
	"bytes"
	"image/png"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	qr "github.com/piglig/go-qr"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestCampaignTools(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)

	t.Run("the tester shows each case and counts nothing", func(t *testing.T) {
		l := p.Create(t, harness.Object{
			"url": "e.com/", "starts_at": "2020-01-01T00:00:00Z", "expires_at": "2090-06-01T12:00:00+09:00", "expired_url": "e.com/over",
			"rules": []harness.Object{{"url": "e.com/ios", "os": []string{"iOS"}}, {"url": "e.com/de", "languages": []string{"de"}}},
		})
		type result struct{ Outcome, URL, Rule string }
		for want, visit := range map[result]harness.Object{
			{"redirect", "https://e.com/ios", "Rule 1"}:    {"os": "iOS", "language": "de"},
			{"redirect", "https://e.com/de?a=1", "Rule 2"}: {"language": "de-AT", "query": "?a=1"},
			{"redirect", "https://e.com/", ""}:             {"time": "2090-06-01T02:59:59Z"},
			{"expired", "https://e.com/over", ""}:          {"time": "2090-06-01T03:00:00Z"},
			{"not_started", "", ""}:                        {"time": "2019-01-01T00:00:00Z"},
			{"redirect", "https://e.com/new", "draft"}: {
				"device": "tablet", "rules": []harness.Object{{"name": "draft", "url": "e.com/new", "devices": []string{"tablet"}}},
			},
		} {
			harness.Equal(t, "the result", harness.Decode[result](t, p.Call(t, "POST", "/links/"+l.ID+"/test", visit), http.StatusOK), want)
		}
		p.Visit(t, "/"+l.Slug)
		p.AwaitSummary(t, "link="+l.ID, harness.Summary{Clicks: 1, Visitors: 1})
	})

	t.Run("a QR code leads to the link and its scan is counted apart", func(t *testing.T) {
		l := p.Create(t, harness.Object{"url": "https://e.com/poster", "slug": "海报"})
		picture, err := png.Decode(bytes.NewReader(p.Call(t, "GET", "/links/"+l.ID+"/qr?format=png&size=300", nil).Expect(t, http.StatusOK).Body))
		harness.Must(t, err)
		text, err := qr.Decode(picture)
		harness.Must(t, err)
		harness.Equal(t, "the code's text", text, l.ShortURL+"?hop_qr=1")
		harness.Equal(t, "Location", p.Visit(t, strings.TrimPrefix(text, p.LinksURL)).Header.Get("Location"), l.URL)
		p.AwaitSummary(t, "trigger=qr&link="+l.ID, harness.Summary{Clicks: 1, Visitors: 1})
		harness.Equal(t, "the default type", p.Call(t, "GET", "/links/"+l.ID+"/qr", nil).Header.Get("Content-Type"), "image/svg+xml")
	})

	t.Run("picking a winner sends everyone to it", func(t *testing.T) {
		l := p.Create(t, harness.Object{"url": "e.com/", "variants": []harness.Object{{"url": "e.com/a", "weight": 1}, {"url": "e.com/b", "weight": 0}}})
		leadsTo(t, p.Client, "/"+l.Slug, http.StatusFound, "https://e.com/a")
		refusal(t, p.Call(t, "POST", "/links/"+l.ID+"/winner", harness.Object{"variant": "C"}), 422, "invalid_variant", `"C"`)
		p.Call(t, "POST", "/links/"+l.ID+"/winner", harness.Object{"variant": "B"}).Expect(t, http.StatusOK)
		leadsTo(t, p.Client, "/"+l.Slug, http.StatusFound, "https://e.com/b")
	})

	t.Run("conversions count once, under their click's dimensions, by currency", func(t *testing.T) {
		l := p.Create(t, harness.Object{"url": "https://e.com/shop#top", "pass_click_id": true})
		location, err := url.Parse(p.Visit(t, "/"+l.Slug+"?utm_source=mail&hop_id=forged", "X-Forwarded-For", "81.2.69.142").Header.Get("Location"))
		harness.Must(t, err)
		id := location.Query().Get("hop_id")
		convert := func(c harness.Client, fields harness.Object) harness.Reply {
			return c.Call(t, "POST", "/conversions", fields)
		}

		order := harness.Object{"click_id": id, "name": "purchase", "amount": 19.99, "currency": "eur", "external_id": "order-1"}
		convert(p.Client, order).Expect(t, http.StatusCreated)
		convert(p.Client, order).Expect(t, http.StatusOK)
		refusal(t, convert(p.NewWorkspace(t, "Other"), order), 422, "invalid_click_id", "workspace")
		order["amount"], order["currency"] = 500, "JPY"
		refusal(t, convert(p.Client, order), 409, "external_id_taken", "another click or amount")
		order["external_id"] = "order-2"
		convert(p.Client, order).Expect(t, http.StatusCreated)
		refusal(t, convert(p.Client, harness.Object{"click_id": id, "name": "x", "amount": 1}), 422, "invalid_currency", "EUR")
		refusal(t, convert(p.Client, harness.Object{"click_id": "forged", "name": "x"}), 422, "invalid_click_id", "hop_id")
		p.Visit(t, "/"+l.Slug+"?utm_source=mail", "X-Forwarded-For", "81.2.69.142")

		type totals struct {
			Conversions int
			Rate        float64 `json:"conversion_rate"`
			Revenue     map[string]float64
		}
		harness.Eventually(t, time.Minute, "totals", totals{2, 0.5, map[string]float64{"EUR": 19.99, "JPY": 500}}, func() totals {
			return harness.Get[totals](t, p.Client, "/stats/summary?utm_source=mail&country=GB&link="+l.ID)
		})
	})

	t.Run("a domain has its own slugs and counts, and belongs to one workspace", func(t *testing.T) {
		type domain struct{ ID, Host string }
		brand := harness.Decode[domain](t, p.Call(t, "POST", "/domains", harness.Object{"host": "https://Bücher.example/"}), http.StatusCreated)
		harness.Equal(t, "the host", brand.Host, "xn--bcher-kva.example")
		plain := p.Create(t, harness.Object{"url": "https://e.com/plain", "slug": "x"})
		branded := p.Create(t, harness.Object{"url": "https://e.com/brand", "slug": "x", "domain": "bücher.example"})
		leadsTo(t, p.Client, "/x", http.StatusFound, branded.URL, "Host", brand.Host)
		p.Visit(t, "/x", "Host", brand.Host)
		p.AwaitSummary(t, "domain="+brand.Host+"&destination="+url.QueryEscape(branded.URL)+"&device=desktop", harness.Summary{Clicks: 1, Visitors: 1})
		p.AwaitSummary(t, "device=desktop&link="+plain.ID, harness.Summary{})

		other := p.NewWorkspace(t, "Rival")
		refusal(t, other.Call(t, "POST", "/domains", harness.Object{"host": brand.Host}), 409, "domain_taken", brand.Host)
		refusal(t, other.Call(t, "POST", "/links", harness.Object{"url": "e.com", "domain": brand.Host}), 422, "invalid_domain", "not registered")
		refusal(t, other.Call(t, "PATCH", "/domains/1", harness.Object{"root_url": "e.com"}), 403, "forbidden", "admin")
		refusal(t, p.Call(t, "PATCH", "/domains/"+brand.ID, harness.Object{"not_found_url": brand.Host + "/404"}), 422, "own_link", "our own")
		refusal(t, p.Call(t, "DELETE", "/domains/"+brand.ID, nil), 409, "domain_in_use", "links")
		p.Call(t, "DELETE", "/links/"+branded.ID+"?purge=true", nil).Expect(t, http.StatusNoContent)
		p.Call(t, "DELETE", "/domains/"+brand.ID, nil).Expect(t, http.StatusNoContent)
		other.Call(t, "POST", "/domains", harness.Object{"host": brand.Host}).Expect(t, http.StatusCreated)
	})

	t.Run("blocking a host stops its links in every workspace", func(t *testing.T) {
		spammer := p.NewWorkspace(t, "Spammer")
		l := spammer.Create(t, harness.Object{"url": "e.com/fine", "rules": []harness.Object{{"url": "a.spam.example", "devices": []string{"mobile"}}}})
		fine := spammer.Create(t, harness.Object{"url": "https://e.com/?about=spam.example"})
		p.Call(t, "POST", "/admin/blocked-hosts", harness.Object{"host": "Spam.example"}).Expect(t, http.StatusOK)
		leadsTo(t, p.Client, "/"+l.Slug, http.StatusNotFound, "")
		leadsTo(t, p.Client, "/"+fine.Slug, http.StatusFound, fine.URL)
		refusal(t, spammer.Call(t, "POST", "/links", harness.Object{"url": "spam.example"}), 422, "blocked_host", "spam.example")
		refusal(t, spammer.Call(t, "DELETE", "/links/"+l.ID+"?purge=true", nil), 409, "taken_down", "admin")

		found := harness.Get[harness.Link](t, p.Client, "/admin/links?short_url="+url.QueryEscape(l.ShortURL))
		p.Call(t, "PATCH", "/admin/links/"+found.ID, harness.Object{"taken_down": false}).Expect(t, http.StatusOK)
		leadsTo(t, p.Client, "/"+l.Slug, http.StatusFound, l.URL)
	})
}
