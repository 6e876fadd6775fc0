package statsuite

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func refusals(t *testing.T, c harness.Client) {
	for question, cause := range map[string]string{
		"summary?tz=Mars/Olympus":                    "Mars/Olympus",
		"summary?from=last-week":                     "last-week",
		"summary?from=2025-03-02&to=2025-03-01":      "from",
		"summary?traffic=robots":                     "traffic",
		"summary?contry=DE":                          "contry",
		"summary?country.is=DE":                      "country.is",
		"summary?country=Germany":                    "Germany",
		"summary?device=phone":                       "phone",
		"summary?domain=elsewhere.example":           "elsewhere.example",
		"summary?referrer=%ff":                       "referrer",
		"summary?referrer=%zz":                       "%zz",
		"summary?" + strings.Repeat("os=x&", 201):    "200",
		"summary?os=" + strings.Repeat("x", 70_000):  "64 KB",
		"summary?versus=email":                       "versus",
		"summary?versus=colour=red":                  "colour",
		"summary?versus=os=iOS&compare=year":         "not both",
		"summary?from=1970-01-01&compare=previous":   "compare",
		"timeseries?interval=fortnight":              "interval",
		"timeseries?interval=minute&from=2020-01-01": "50,000",
		"breakdown":                        "by",
		"breakdown?by=colour":              "colour",
		"breakdown?by=country&limit=10001": "10000",
		"clicks?cursor=x":                  "cursor",
		"sparklines":                       "link",
		"variants":                         "link",
		"export?by=colour":                 "colour",
	} {
		problem := harness.Decode[harness.Problem](t, c.Call(t, http.MethodGet, "/stats/"+question, nil), http.StatusUnprocessableEntity)
		if !strings.Contains(problem.Detail, cause) {
			t.Errorf("%.80s: %q does not name %s", question, problem.Detail, cause)
		}
	}

	first := harness.Client{AdminURL: c.AdminURL, Key: harness.Key}
	foreign := first.Create(t, harness.Object{"url": "https://example.com/foreign", "reuse": false}).ID
	for _, route := range []string{"summary?", "timeseries?", "breakdown?by=os&", "heatmap?", "first-day?", "clicks?", "sparklines?", "variants?", "export?"} {
		for _, filter := range []string{"link=" + foreign, "link.not=" + foreign, "link=999999999", "link=abc"} {
			c.Call(t, http.MethodGet, "/stats/"+route+filter, nil).Expect(t, http.StatusNotFound)
		}
	}
}

func sharedReports(t *testing.T, c harness.Client) {
	mail, post, other := campaign(t, c)
	ofTag, ofLink := c.Share(t, harness.Object{"tag": "spring"}), c.Share(t, harness.Object{"link_id": post.ID})
	harness.Equal(t, "links of a tag", column(items(t, ofTag, "breakdown?by=link&traffic=all&"+march), valueOf), []string{mail.ID, post.ID})
	harness.Equal(t, "one of its links", summary(t, ofTag, march+"link="+mail.ID).Clicks, 4)
	for _, query := range []string{"", "workspace=1", "domain.not=elsewhere.example", "country.not=FR"} {
		harness.Equal(t, "a link's report with "+query, summary(t, ofLink, march+query).Clicks, 2)
	}
	harness.Equal(t, "all but its link", summary(t, ofLink, march+"link.not="+post.ID).Clicks, 0)
	harness.Equal(t, "a second segment", summary(t, ofLink, march+"versus=country.not=FR").Compared.Clicks, 2)

	for _, reader := range []harness.Client{ofTag, ofLink} {
		for question, status := range map[string]int{
			"summary?link=" + other.ID:                 http.StatusNotFound,
			"summary?versus=link=" + other.ID:          http.StatusNotFound,
			"summary?tag=internal":                     http.StatusForbidden,
			"summary?destination=https://example.com/": http.StatusForbidden,
			"summary?versus=tag=internal":              http.StatusForbidden,
			"breakdown?by=tag":                         http.StatusForbidden,
			"breakdown?by=destination":                 http.StatusForbidden,
			"export?by=destination":                    http.StatusForbidden,
			"clicks":                                   http.StatusForbidden,
			"variants?link=" + post.ID:                 http.StatusForbidden,
		} {
			reader.Call(t, http.MethodGet, "/stats/"+question, nil).Expect(t, status)
		}
		file := string(reader.Call(t, http.MethodGet, "/stats/export?traffic=all&"+march, nil).Expect(t, http.StatusOK).Body)
		for _, secret := range []string{"example.com/", "internal", other.Slug} {
			harness.Equal(t, "the export holds "+secret, strings.Contains(file, secret), false)
		}
	}
}
