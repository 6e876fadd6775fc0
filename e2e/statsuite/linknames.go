package statsuite

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func linkNames(t *testing.T, c harness.Client) {
	mail, post, _ := campaign(t, c)
	for _, name := range []string{mail.ID, mail.Slug, "/" + mail.Slug, mail.ShortURL, strings.TrimPrefix(mail.ShortURL, "http://") + "?utm_source=x"} {
		harness.Equal(t, name, summary(t, c, march+"link="+url.QueryEscape(name)).Clicks, 4)
		harness.Equal(t, "all but "+name, summary(t, c, march+"link.not="+url.QueryEscape(name)).Clicks, 3)
	}
	harness.Equal(t, "one link by two names, and another", summary(t, c, march+"link="+mail.ID+"&link="+mail.Slug+"&link="+post.Slug).Clicks, 6)
	if lines := c.Call(t, http.MethodGet, "/stats/sparklines?"+march+"link="+post.Slug, nil).Expect(t, http.StatusOK); !strings.Contains(string(lines.Body), `"`+post.ID+`"`) {
		t.Errorf("the sparkline of %s is %s", post.ID, lines.Body)
	}
	for _, name := range []string{"no-such-slug", "https://elsewhere.example/" + mail.Slug, ""} {
		c.Call(t, http.MethodGet, "/stats/summary?link="+url.QueryEscape(name), nil).Expect(t, http.StatusNotFound)
	}

	c.Call(t, http.MethodPost, "/domains", harness.Object{"host": "names.example.org"}).Expect(t, http.StatusCreated)
	twin := c.Create(t, harness.Object{"url": "https://example.com/twin", "domain": "names.example.org", "slug": mail.Slug})
	c.Call(t, http.MethodGet, "/stats/summary?link="+mail.Slug, nil).Expect(t, http.StatusUnprocessableEntity)
	harness.Equal(t, "the twin", summary(t, c, march+"link="+url.QueryEscape(twin.ShortURL)).Clicks, 0)
}
