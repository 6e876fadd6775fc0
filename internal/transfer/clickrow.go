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
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/retention"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// An export writes its 64-bit numbers in hexadecimal after these, since a spreadsheet would round plain digits.
const (
	clickPrefix   = "c_"
	visitorPrefix = "v_"
)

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

// VisitorID returns a visitor as exports and the API write it, or "" for the 0 of a click that has none.
func VisitorID(visitor uint64) string {
	if visitor == 0 {
		return ""
	}
	return hexID(visitorPrefix, visitor)
}

// ParseVisitor reads what VisitorID wrote, and returns 0 for any other text.
func ParseVisitor(text string) uint64 {
	if visitor, ok := parseHexID(visitorPrefix, text); ok {
		return visitor
	}
	return 0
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
	row := clickRow{record: r, link: r.shortLink()}
	// Shlink's command writes the column's own name for yes.
	row.bot = plainName(r.text("potential_bot")) == "potentialbot" || c.flag("potential_bot", false)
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
	e.IP, _ = clientip.Parse(r.text("ip")) // A click with a masked address is stored, and adds no visitor.
	e.UserAgent, e.Referrer, e.Language, e.Destination = r.value("user_agent"), r.value("referrer"), r.value("language"), r.known("destination")
	e.Query = row.link.query
	for _, key := range utmFields {
		if value := r.text(key); value != "" {
			e.Query = strings.TrimPrefix(e.Query+"&"+key+"="+url.QueryEscape(value), "&")
		}
	}
	e.QR = slices.Contains([]string{enrich.TriggerQR, "qrscan", "qrcode"}, plainName(r.text("trigger")))
	return row, nil
}

func checkTime(t time.Time, horizon retention.Horizon, now time.Time) error {
	switch {
	case horizon.Expired(t):
		return fault.New(fault.Invalid, "before_retention", "The click is from before %s, and the retention setting keeps none that old.", horizon.Start.Format(time.DateOnly))
	// A log whose zone was not given may seem up to a day ahead.
	case t.UnixMilli() <= 0 || t.After(now.Add(24*time.Hour)):
		return fault.BadField("time", "The time %s is in the future, or before 1970.", t.Format(time.RFC3339))
	}
	return nil
}

// restore fills a click from a row of our own export.
func (row *clickRow) restore(c *clickstore.Click) {
	c.Visitor = ParseVisitor(row.text("visitor")) // An empty cell adds no visitor.
	c.Signs = sign.Parse(row.text("signs"))
	for _, attribute := range clickstore.Attributes {
		limit := 4 * enrich.MaxText
		if attribute.Name == "destination" {
			limit = enrich.MaxDestination
		}
		*attribute.Of(c) = enrich.Text(row.text(string(attribute.Name)), limit)
	}
	if c.Bot != "" || c.BotReason != "" {
		c.Bot, c.BotReason = cmp.Or(c.Bot, useragent.Unnamed), cmp.Or(c.BotReason, sign.ReasonImported)
	}
}

// complete adds to an enriched click what only the file knows.
func (row *clickRow) complete(c *clickstore.Click, countries countries) {
	if !row.mapping.has("user_agent") {
		// A visit with no agent is a bot's, but a log that keeps no agents says nothing about what its visitors sent.
		c.Bot, c.BotReason = c.Signs.Verdict()
		c.Device = ""
		row.describeClient(c)
	}
	for field, value := range map[string]*string{"network": &c.Network, "rule": &c.Rule, "variant": &c.Variant} {
		*value = cmp.Or(*value, enrich.Text(row.known(field), enrich.MaxText))
	}
	// A column called "bot" holds yes or no, or else the bot's name.
	isBot, err := sheet.Flag(row.known("bot"), false)
	if (row.bot || isBot || err != nil) && c.Bot == "" {
		c.Bot, c.BotReason = useragent.Unnamed, sign.ReasonImported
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
	return strings.ReplaceAll(enrich.Text(row.known(field), enrich.MaxText), "/", "-")
}
