package transfer

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clientip"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/retention"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// An export writes its 64-bit numbers in hexadecimal after these, since a spreadsheet would round plain digits.
const (
	clickPrefix   = "c_"
	visitorPrefix = "v_"
)

// reasonImported is the reason of a bot that only the file's own verdict makes one.
const reasonImported = "imported"

// orphanTypes are Shlink's visits that reached no link.
var orphanTypes = []string{"invalid_short_url", "base_url", "regular_404", "expired_short_url"}

func hexID(prefix string, id uint64) string {
	digits := strconv.FormatUint(id, 16)
	return prefix + "0000000000000000"[len(digits):] + digits
}

func parseHexID(prefix, text string) (uint64, bool) {
	digits, ok := strings.CutPrefix(text, prefix)
	if !ok || len(digits) != 16 {
		return 0, false
	}
	id, err := strconv.ParseUint(digits, 16, 64)
	return id, err == nil
}

// clickRow is a click as a file has it.
type clickRow struct {
	record
	link  shortLink
	event click.Event
	// exported is true for a row of our own export, which has its id and is enriched already.
	exported bool
	bot      bool
}

func (im *Import) readClick(r record) (clickRow, error) {
	if r.Problem != "" {
		return clickRow{}, r.fault()
	}
	c := &cells{record: r, im: im}
	row := clickRow{record: r, link: r.shortLink(), bot: c.flag("potential_bot", false)}
	row.link.slug = cmp.Or(row.link.slug, im.options.Slug)
	row.event.Time = c.time("time").Truncate(time.Millisecond)
	switch {
	case c.err != nil:
		return row, c.err
	case row.event.Time.IsZero():
		return row, fault.BadField("time", "The time is missing.")
	case slices.Contains(orphanTypes, r.text("type")):
		return row, fault.New(fault.Invalid, "no_link", "The visit is of type %s, and reached no link.", r.text("type"))
	case row.link.slug == "":
		return row, fault.BadField("slug", "The row names no link. If the file is one link's clicks, name the link with the slug option.")
	}
	if row.event.ID, row.exported = parseHexID(clickPrefix, r.text("id")); row.exported {
		return row, nil
	}
	e := &row.event
	e.IP, _ = clientip.Parse(r.text("ip")) // A masked address costs the click its visitor, and nothing else.
	e.UserAgent, e.Referrer, e.Language, e.Destination = r.value("user_agent"), r.value("referrer"), r.value("language"), r.value("destination")
	e.Query = row.link.query
	for _, key := range utmFields {
		if value := r.text(key); value != "" {
			e.Query = strings.TrimPrefix(e.Query+"&"+key+"="+url.QueryEscape(value), "&")
		}
	}
	e.QR = r.text("trigger") == enrich.TriggerQR
	return row, nil
}

func checkTime(t time.Time, horizon retention.Horizon, now time.Time) error {
	switch {
	case horizon.Expired(t):
		return fault.New(fault.Invalid, "before_retention", "The click is from before %s, and the retention setting keeps none that old.", horizon.Start.Format(time.DateOnly))
	// A day allows for a log whose zone was not given.
	case t.UnixMilli() <= 0 || t.After(now.Add(24*time.Hour)):
		return fault.BadField("time", "The time %s is in the future, or before 1970.", t.Format(time.RFC3339))
	}
	return nil
}

// restore fills a click from a row of our own export.
func (row *clickRow) restore(c *clickstore.Click) {
	c.Visitor, _ = parseHexID(visitorPrefix, row.text("visitor")) // An empty cell adds no visitor.
	for _, attribute := range clickstore.Attributes {
		limit := 4 * enrich.MaxText
		if attribute.Name == "destination" {
			limit = enrich.MaxDestination
		}
		*attribute.Of(c) = enrich.Text(row.text(string(attribute.Name)), limit)
	}
	if c.Bot != "" || c.BotReason != "" {
		c.Bot, c.BotReason = cmp.Or(c.Bot, useragent.Unnamed), cmp.Or(c.BotReason, reasonImported)
	}
}

// complete adds to an enriched click what only the file knows.
func (row *clickRow) complete(c *clickstore.Click, countries countries) {
	if !row.mapping.has("user_agent") {
		// A log that keeps no agents does not show that its visitors sent none.
		c.Bot, c.BotReason, c.Device = "", "", ""
	}
	if row.bot && c.Bot == "" {
		c.Bot, c.BotReason = useragent.Unnamed, reasonImported
	}
	country := countries.code(row.value("country"))
	c.Country = cmp.Or(c.Country, country)
	if country == "" || country != c.Country || c.Region != "" || c.City != "" {
		return
	}
	region, city := row.placeName("region"), row.placeName("city")
	if region != "" {
		c.Region = country + "/" + region
	}
	if city != "" {
		c.City = fmt.Sprintf("%s/%s/%s", country, region, city)
	}
}

func (row *clickRow) placeName(field string) string {
	name := row.value(field)
	if strings.EqualFold(name, "unknown") {
		return ""
	}
	return strings.ReplaceAll(enrich.Text(name, enrich.MaxText), "/", "-")
}
