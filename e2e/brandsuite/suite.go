// Package brandsuite holds the black-box tests of what customers see, which must pass on one machine and in a cluster alike.
package brandsuite

import (
	"bytes"
	"fmt"
	"image/png"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	qr "github.com/piglig/go-qr"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

type object = harness.Object

type card struct{ Title, Description, Image string }

type link struct {
	ID, Title string
	Preview   card
}

const (
	secret  = "https://secret.example/plan"
	crawler = "facebookexternalhit/1.1 (+http://www.facebook.com/externalhit_uatext.php)"
	iPhone  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148 "
)

// site is the owner of a new workspace.
type site struct{ harness.Client }

// Run runs the tests side by side. admin must hold the initial key, and the server must be allowed to dial loopback.
func Run(t *testing.T, admin harness.Client) {
	for name, test := range map[string]func(site, *testing.T){
		"crawlers get the card and people the redirect":       site.cards,
		"a card is filled from the destination":               site.filling,
		"a preview survives an export and an import":          site.roundTrip,
		"a plus shows where a link leads, and is no click":    site.peeking,
		"visitors' pages and reports carry a chosen brand":    site.pages,
		"a ZIP holds a code that scans for each of its links": site.printing,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(site{admin.NewWorkspace(t, "Tea & Co")}, t)
		})
	}
}

func (s site) refused(t *testing.T, request string, body any, status int, code string) {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	harness.Equal(t, request, harness.Decode[harness.Problem](t, s.Call(t, method, path, body), status).Code, code)
}

// shows fails unless a reply is a page with all of the texts, and with none of those that start with !.
func shows(t *testing.T, r harness.Reply, texts ...string) {
	t.Helper()
	whole := fmt.Sprint(r.Status, " ", r.Header, string(r.Body))
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(whole, text) == absent {
			t.Errorf("%s is wrongly there, or missing, in %s", text, whole)
		}
	}
}

func (s site) cards(t *testing.T) {
	image := s.Upload(t, harness.Drawing(t, 120, 63))
	preview := object{"title": `"Tea" <b>`, "description": "Two\nlines", "image": image}
	l := s.Create(t, object{"slug": "card-open", "url": secret, "preview": preview})
	s.Create(t, object{"slug": "card-locked", "url": secret, "preview": preview, "password": harness.Password})
	s.Create(t, object{"slug": "card-once", "url": secret, "preview": preview, "max_clicks": 1})
	s.Create(t, object{"slug": "card-none", "url": secret})

	for _, agent := range []string{crawler, "Twitterbot/1.0", "WhatsApp/2.23.20.0 A", "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)"} {
		shows(t, s.Visit(t, "/card-open?utm_source=a", "User-Agent", agent).Expect(t, http.StatusOK), `og:title" content="&#34;Tea&#34; &lt;b&gt;"`,
			`og:description" content="Two lines"`, `og:url" content="`+l.ShortURL+`?utm_source=a"`, strings.TrimSuffix(l.ShortURL, "/card-open")+image)
	}
	for _, path := range []string{"/card-locked", "/card-once"} {
		shows(t, s.Visit(t, path, "User-Agent", crawler).Expect(t, http.StatusOK), "og:title", "!secret.example")
	}
	s.Answers(t, "/card-none", "302 "+secret, "User-Agent", crawler)
	for _, app := range []string{"[FBAN/FBIOS;FBAV/500.0]", "Twitter for iPhone/10.0", "[LinkedInApp]/9.30", "[Pinterest/iOS]", "MicroMessenger/8.0.50"} {
		s.Answers(t, "/card-open", "302 "+secret, "User-Agent", iPhone+app, "Accept-Language", "en")
	}
	s.Answers(t, "/card-once", "302 "+secret)
	s.Answers(t, "/card-once", "410", "User-Agent", crawler)
	harness.Eventually(t, time.Minute, "people and bots", [2]int64{6, 7}, func() [2]int64 {
		got := harness.Get[harness.Summary](t, s.Client, "/stats/summary")
		return [2]int64{got.Clicks, got.Bots}
	})
	shows(t, s.Visit(t, image).Expect(t, http.StatusOK), "image/png", "nosniff")

	unknown := "/.img/" + strings.Repeat("0", 32) + ".png"
	s.Answers(t, unknown, "404")
	s.refused(t, "PATCH /links/"+l.ID, object{"preview": object{"image": unknown}}, 422, "image_missing")
	s.refused(t, "PATCH /links/"+l.ID, object{"preview": object{"image": "javascript:1"}}, 422, "invalid_preview")
	s.refused(t, "POST /images", strings.NewReader("<svg/>"), 422, "not_an_image")
	s.Call(t, http.MethodPatch, "/links/"+l.ID, object{"preview": nil}).Expect(t, http.StatusOK)
	harness.Eventually(t, time.Minute, "a crawler once the card is gone", 302, func() int { return s.Visit(t, "/card-open", "User-Agent", crawler).Status })
}

func (s site) filling(t *testing.T) {
	var asked atomic.Int64
	drawing := harness.Drawing(t, 40, 20)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/tea":
			fmt.Fprint(w, `<title>Shop</title><meta property="og:title" content="Tea &amp; 茶"><meta name=description content=Leaves><meta property="og:image" content="a.png">`)
		case "/gbk":
			fmt.Fprint(w, "<meta charset=gbk><title>\xb2\xe8</title><meta property=og:image content=/gone>")
		case "/a.png":
			_, _ = w.Write(drawing)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()

	limited := s.Create(t, object{"url": server.URL + "/tea", "max_clicks": 1})
	s.refused(t, "POST /links/"+limited.ID+"/preview", nil, 409, "limited_link")
	s.refused(t, "POST /previews", object{"link_id": limited.ID, "url": server.URL + "/tea"}, 409, "limited_link")
	l := s.Create(t, object{"url": server.URL + "/tea", "preview": object{"description": "Mine"}})
	harness.Equal(t, "requests that nobody asked for", asked.Load(), 0)

	s.Call(t, http.MethodPost, "/links/"+l.ID+"/preview", nil).Expect(t, http.StatusOK)
	harness.Equal(t, "the link", harness.Get[link](t, s.Client, "/links/"+l.ID), link{l.ID, "Tea & 茶", card{"Tea & 茶", "Mine", s.Upload(t, drawing)}})
	shows(t, s.Call(t, http.MethodPost, "/previews", object{"url": server.URL + "/gbk"}), `"title":"茶"`, `"image":""`, "status 404")
	s.refused(t, "POST /previews", object{"url": server.URL + "/gone"}, 422, "fetch_failed")
}

func (s site) roundTrip(t *testing.T) {
	want := card{"=茶, \"hot\"", "Leaves", s.Upload(t, harness.Drawing(t, 30, 30))}
	id := s.Create(t, object{"url": secret, "preview": object{"title": want.Title, "description": want.Description, "image": want.Image}}).ID
	for _, format := range []string{"csv", "xlsx", "ndjson"} {
		file := s.Call(t, http.MethodGet, "/exports/links?format="+format, nil).Expect(t, http.StatusOK).Body
		s.Call(t, http.MethodDelete, "/links/"+id+"?purge=true", nil).Expect(t, http.StatusNoContent)
		if format == "ndjson" {
			// Only another install has this image.
			elsewhere := "/.img/" + strings.Repeat("1", 32) + ".jpg"
			file, want.Image = bytes.ReplaceAll(file, []byte(want.Image), []byte(elsewhere)), elsewhere
		}
		s.Call(t, http.MethodPost, "/imports/links", bytes.NewReader(file)).Expect(t, http.StatusOK)
		got := harness.Get[harness.List[link]](t, s.Client, "/links").Items[0]
		harness.Equal(t, "the preview from "+format, got.Preview, want)
		id = got.ID
	}
}

func (s site) peeking(t *testing.T) {
	s.Create(t, object{"slug": "peek", "url": secret})
	s.Create(t, object{"slug": "peek-c", "url": secret})
	s.Create(t, object{"slug": "peek-c+", "url": "https://example.com/plus"})
	s.Create(t, object{"slug": "peek-locked", "url": secret, "password": harness.Password})
	s.Create(t, object{"slug": "peek-once", "url": secret, "max_clicks": 1})
	s.Create(t, object{"slug": "peek-later", "url": secret, "starts_at": "2999-01-01T00:00:00Z"})
	s.Create(t, object{"slug": "peek-over", "url": secret, "expires_at": "2020-01-01T00:00:00Z"})
	shows(t, s.Visit(t, "/peek+?a=1").Expect(t, http.StatusOK), "https://<b>secret.example</b>/plan", `href="/peek?a=1"`)
	for path, status := range map[string]int{"/peek-locked+": 200, "/peek-once+": 200, "/peek-later+": 404, "/peek-over+": 410, "/peek-none+": 404, "/+": 404} {
		shows(t, s.Visit(t, path).Expect(t, status), "!secret.example")
	}
	s.Answers(t, "/peek-c+", "302 https://example.com/plus")
	s.Answers(t, "/peek-once", "302 "+secret)
	s.AwaitSummary(t, "", harness.Summary{Clicks: 2, Visitors: 1})
}

func (s site) pages(t *testing.T) {
	l := s.Create(t, object{"slug": "branded", "url": secret, "password": harness.Password})
	shows(t, s.Visit(t, "/branded"), "!Tea")
	logo := s.Upload(t, harness.Drawing(t, 50, 50))
	s.refused(t, "PUT /brand", object{"color": "red;x"}, 422, "invalid_color")
	s.Call(t, http.MethodPut, "/brand", object{"logo": logo, "color": "#FD0"}).Expect(t, http.StatusOK)
	harness.Eventually(t, time.Minute, "the logo", true, func() bool { return bytes.Contains(s.Visit(t, "/branded").Body, []byte(logo)) })
	shows(t, s.Visit(t, "/branded", "Accept-Language", "es"), "Tea &amp; Co", "--brand:#ffdd00;--on-brand:#000000", "Contraseña")
	// The default domain is every workspace's.
	shows(t, s.Visit(t, "/branded-none").Expect(t, http.StatusNotFound), "!Tea")
	reader := s.Share(t, object{"link_id": l.ID})
	harness.Equal(t, "a report's brand", harness.Get[object](t, reader, "/brand"), object{"name": "Tea & Co", "logo": logo, "color": "#ffdd00"})
}

func (s site) printing(t *testing.T) {
	s.refused(t, "PUT /qr-design", object{"foreground": "#999999"}, 422, "qr_low_contrast")
	s.refused(t, "PUT /qr-design", object{"foreground": "#fff", "background": "#000"}, 422, "qr_inverted")
	s.Call(t, http.MethodPut, "/qr-design", object{"foreground": "#0a4d35", "logo": s.Upload(t, harness.Drawing(t, 60, 40))}).Expect(t, http.StatusOK)
	first, second := s.Create(t, object{"slug": "zip/a", "url": secret, "title": "=1"}), s.Create(t, object{"slug": "ZIP-A", "url": secret})
	s.refused(t, "GET /exports/qr?design=saved&format=png&size=64", nil, 422, "qr_too_small")
	s.Call(t, http.MethodGet, "/links/"+first.ID+"/qr?format=png&size=64", nil).Expect(t, http.StatusOK)
	shows(t, s.Call(t, http.MethodGet, "/links/"+first.ID+"/qr", nil), "<svg", "!#0a4d35")

	files := s.Call(t, http.MethodGet, "/exports/qr?design=saved&format=png&size=300", nil).Unzip(t)
	twin := "ZIP-A~" + second.ID + ".png"
	harness.Equal(t, "files", slices.Sorted(maps.Keys(files)), []string{twin, "links.csv", "zip-a.png"})
	shows(t, harness.Reply{Body: files["links.csv"]}, "zip-a.png,"+first.ShortURL+",'=1,")
	for name, l := range map[string]harness.Link{"zip-a.png": first, twin: second} {
		img, err := png.Decode(bytes.NewReader(files[name]))
		harness.Must(t, err)
		text, err := qr.Decode(img)
		harness.Must(t, err)
		harness.Equal(t, name, text, l.ShortURL+"?hop_qr=1")
	}
}
