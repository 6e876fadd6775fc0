package transfer

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// maxShortLinks is how many short links one row may name.
const maxShortLinks = 100

// maxJSONObjects is well above what the most rules with the most conditions take.
const maxJSONObjects = 2000

// linkRow is what a row says about its links, apart from where they are.
type linkRow struct {
	fields link.Fields
	from   link.Import
	// protected is true if the link had a password.
	protected bool
	// inactive is the row's status, if that says the link was no longer in use.
	inactive string
	// unread are the fields whose cells were left out, since they hold something else than such a setting.
	unread []string
}

// listSeparators are what people put between tags or aliases. The first that a cell has is the one.
var listSeparators = []string{"|", ",", ";", "，", "、", "\n"}

// sent is nil for the zero value, so that an empty cell makes the same request as a column that is not there.
func sent[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// cells reads the typed cells of a record, and keeps the first error.
type cells struct {
	record
	im  *Import
	err error
}

func (c *cells) check(field string, err error) { c.err = cmp.Or(c.err, badCell(field, err)) }

func (c *cells) time(field string) time.Time {
	text := c.text(field)
	if text == "" {
		return time.Time{}
	}
	t, err := c.im.calendar.Parse(text)
	c.check(field, err)
	return t
}

func (c *cells) count(field string) int64 {
	n, err := c.im.counter.Parse(c.text(field))
	c.check(field, err)
	return n
}

func (c *cells) flag(field string, fallback bool) bool {
	yes, err := sheet.Flag(c.text(field), fallback)
	c.check(field, err)
	return yes
}

func jsonList[T any](c *cells, field string) *[]T {
	text := c.value(field)
	if text == "" {
		return nil
	}
	// An empty object is two bytes in the cell and hundreds in memory.
	if strings.Count(text, "{") > maxJSONObjects {
		c.check(field, errors.New("the list is longer than any link's can be"))
		return nil
	}
	var list []T
	decoder := json.NewDecoder(strings.NewReader(text))
	// A rule would catch too many visitors if a condition with an unknown name were skipped.
	decoder.DisallowUnknownFields()
	if decoder.Decode(&list) != nil {
		c.check(field, errors.New("the text is not a JSON list as an export writes it"))
	}
	if len(list) == 0 {
		return nil
	}
	return &list
}

func (im *Import) readLink(r record, product string) (linkRow, error) {
	if r.Problem != "" {
		return linkRow{}, r.fault()
	}
	c := &cells{record: r, im: im}
	row := linkRow{protected: c.flag("protected", false)}
	if status := r.text("status"); slices.Contains(inactiveStatuses, strings.ToLower(status)) {
		row.inactive = status
	}
	row.fields = link.Fields{
		URL:            sent(withUTM(r.value("url"), r)),
		Title:          sent(prose(r, "title", product)),
		Archived:       sent(c.flag("archived", false) || row.inactive != ""),
		StartsAt:       sent(c.time("starts_at")),
		ExpiresAt:      sent(c.time("expires_at")),
		ExpiredURL:     sent(r.value("expired_url")),
		MaxClicks:      sent(c.count("max_clicks")),
		Password:       sent(r.text("password")),
		RedirectStatus: sent(int(c.count("redirect_status"))),
		PassClickID:    sent(c.flag("pass_click_id", false)),
		Rules:          jsonList[link.Rule](c, "rules"),
		Variants:       jsonList[link.Variant](c, "variants"),
	}
	if product == kutt {
		// Kutt's table has only a hash of the password, which no visitor knows.
		row.protected, row.fields.Password = row.protected || r.value("password") != "", nil
	}
	if !c.flag("forward_query", true) {
		row.fields.ForwardQuery = new(false)
	}
	separators := listSeparators
	if product == shlink {
		separators = separators[:1]
	}
	if tags := sheet.List(prose(r, "tags", product), separators...); len(tags) > 0 {
		row.fields.Tags = &tags
	}
	row.from = link.Import{CreatedAt: c.time("created_at"), OpeningClicks: c.count("clicks"), Generated: !c.flag("custom", true)}
	row.readLater(c, product)
	// A "no" is left out of the fields, as it was when earlier imports were hashed, but it still beats every default.
	if !c.flag("pass_click_id", true) {
		row.from.PassClickID = new(false)
	}
	if c.flag("taken_down", false) {
		row.from.Refusal = takenDown()
	} else if product != "" && namesRoot(r) {
		row.from.Refusal = rootLink()
	}
	if former := r.value("former_domain"); former != "" {
		var err error
		row.from.FormerDomain, err = link.CleanHost(former)
		c.err = cmp.Or(c.err, err)
	}
	return row, c.err
}

func takenDown() error {
	err := fault.New(fault.Invalid, "was_taken_down", "An admin had taken this link down, so it is not imported.")
	err.Field = "taken_down"
	return err
}

// namesRoot reports whether a row's short link is a bare domain, as Dub lists a domain's root. Dub's key for it is "_root".
func namesRoot(r record) bool {
	text, s := r.value("short_url"), r.shortLink()
	return text != "" && r.value("custom_url") == "" && (s.slug == "" || s.slug == "_root" || s.host == "" && s.slug == text && strings.Contains(text, "."))
}

func rootLink() error {
	err := fault.New(fault.Invalid, "root_link", "The short link is a domain's root, with no slug. Set this destination as that domain's root URL in the settings, or give the row a slug.")
	err.Field = "slug"
	return err
}

var inactiveStatuses = []string{"archived", "hidden", "inactive", "deactivated", "disabled", "deleted"}

// prose is a cell of free text. "NULL" may be a real title, except in the files that are dumps of a database.
func prose(r record, field, product string) string {
	text := r.text(field)
	if (product == yourls || product == kutt) && (text == "NULL" || text == `\N`) {
		return ""
	}
	return text
}

// shortLinks returns the row's short link, which may have no slug, and the custom ones that Bitly lists beside it.
func (r record) shortLinks() ([]shortLink, error) {
	links := []shortLink{r.shortLink()}
	custom := strings.FieldsFunc(r.value("custom_url"), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;|[]"`, r) })
	if len(custom) > maxShortLinks {
		return nil, badCell("custom_url", errors.New("there are more than the limit of 100 links"))
	}
	for _, text := range custom {
		s := parseShortLink(text)
		s.host = cmp.Or(s.host, links[0].host)
		if links[0].slug == "" {
			links[0] = s
		} else if !slices.Contains(links, s) {
			links = append(links, s)
		}
	}
	return links, nil
}

// withUTM adds the values of a row's UTM columns that its destination does not have, and leaves the rest as it is.
func withUTM(destination string, r record) string {
	address, fragment, hasFragment := strings.Cut(destination, "#")
	for _, key := range utmFields {
		value := r.text(key)
		if address == "" || value == "" || strings.Contains(address, "?"+key+"=") || strings.Contains(address, "&"+key+"=") {
			continue
		}
		joint := "?"
		if strings.Contains(address, "?") {
			joint = "&"
		}
		address = strings.TrimSuffix(address, "&") + joint + key + "=" + url.QueryEscape(value)
	}
	if hasFragment {
		return address + "#" + fragment
	}
	return address
}
