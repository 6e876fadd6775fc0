package link

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// Limits on a link's text. Lengths are in characters.
const (
	MaxTitleLength = 1000
	MaxTags        = 50
	MaxTagLength   = 100
)

// Fields are what a request to create or edit a link has sent. Nil is a field that was not sent, and a pointer to the
// zero value clears one.
//
// Their JSON identifies a request in stored hashes, so the names are fixed and a new field must be omitempty too.
type Fields struct {
	URL            *string    `json:"url,omitempty"`
	Slug           *string    `json:"slug,omitempty"`
	Domain         *string    `json:"domain,omitempty"`
	Title          *string    `json:"title,omitempty"`
	Tags           *[]string  `json:"tags,omitempty"`
	Archived       *bool      `json:"archived,omitempty"`
	StartsAt       *time.Time `json:"starts_at,omitempty"`
	ExpiresAt      *time.Time `json:"expires_at,omitempty"`
	ExpiredURL     *string    `json:"expired_url,omitempty"`
	MaxClicks      *int64     `json:"max_clicks,omitempty"`
	Password       *string    `json:"-"`
	ForwardQuery   *bool      `json:"forward_query,omitempty"`
	RedirectStatus *int       `json:"redirect_status,omitempty"`
	PassClickID    *bool      `json:"pass_click_id,omitempty"`
	Rules          *[]Rule    `json:"rules,omitempty"`
	Variants       *[]Variant `json:"variants,omitempty"`
	ExternalID     *string    `json:"external_id,omitempty"`
	Folder         *int64     `json:"folder_id,omitempty"`
	ExtraFields

	// AddTags and RemoveTags change an existing link's tags and leave its others alone. They apply after Tags.
	AddTags    []string `json:"-"`
	RemoveTags []string `json:"-"`
	// AddAliases and RemoveAliases do the same for its aliases.
	AddAliases    []string `json:"-"`
	RemoveAliases []string `json:"-"`
	// KeepSlug makes an alias of the slug that an edit replaces.
	KeepSlug bool `json:"-"`
}

// apply checks the fields that were sent, apart from the password and the folder, and puts them into the link.
func (f *Fields) apply(l *Link, p Policy, mayUseScarceSlug bool) error {
	held := append([]string{l.Slug}, l.Aliases...)
	set(&l.Archived, f.Archived)
	set(&l.ForwardQuery, f.ForwardQuery)
	set(&l.PassClickID, f.PassClickID)
	set(&l.RedirectStatus, f.RedirectStatus)
	set(&l.MaxClicks, f.MaxClicks)
	set(&l.Folder, f.Folder)
	return cmp.Or(
		clean(&l.URL, f.URL, func(url string) (string, error) { return p.Destination("url", url) }),
		f.applyAddress(l, p, mayUseScarceSlug),
		clean(&l.Title, f.Title, cleanTitle),
		clean(&l.Tags, f.Tags, cleanTags),
		l.retag(f.AddTags, f.RemoveTags),
		clean(&l.StartsAt, f.StartsAt, cleanTime("starts_at")),
		clean(&l.ExpiresAt, f.ExpiresAt, cleanTime("expires_at")),
		clean(&l.ExpiredURL, f.ExpiredURL, p.optionalDestination("expired_url")),
		clean(&l.Rules, f.Rules, p.cleanRules),
		clean(&l.Variants, f.Variants, p.cleanVariants),
		clean(&l.ExternalID, f.ExternalID, cleanExternalID),
		f.applyTo(&l.Extras, p),
		f.applyAliases(l, held, mayUseScarceSlug),
		l.checkPathSlugs(),
		l.check(),
	)
}

func (f *Fields) applyAddress(l *Link, p Policy, mayUseScarceSlug bool) error {
	if f.Domain != nil {
		domain, err := p.Usable(l.Workspace, *f.Domain)
		if err != nil {
			return err
		}
		l.Domain = domain.ID
	}
	if f.Slug == nil || *f.Slug == l.Slug {
		return nil
	}
	slug, err := CleanSlug(*f.Slug)
	if err != nil {
		return err
	}
	if scarce(slug) && !mayUseScarceSlug && !slices.Contains(l.Aliases, slug) {
		return fault.BadField("slug", "Slugs of one or two characters are kept for admins and imports.")
	}
	l.Slug, l.Custom = slug, true
	return nil
}

// check refuses settings that contradict each other.
func (s *Settings) check() error {
	if s.MaxClicks < 0 {
		return fault.BadField("max_clicks", "The click limit cannot be negative.")
	}
	if !s.ExpiresAt.IsZero() && !s.ExpiresAt.After(s.StartsAt) {
		return fault.BadField("expires_at", "The link would expire before it starts.")
	}
	switch s.RedirectStatus {
	case http.StatusFound, http.StatusTemporaryRedirect:
	case http.StatusMovedPermanently, http.StatusPermanentRedirect:
		if s.PasswordHash != "" || len(s.Rules)+len(s.Variants) > 0 || s.MaxClicks > 0 || !s.ExpiresAt.IsZero() {
			return fault.BadField("redirect_status",
				"Browsers remember a %d, so it cannot go with a password, rules, variants, a click limit or an expiry. Use 302 or 307.", s.RedirectStatus)
		}
		if s.OpenApp != (OpenApp{}) {
			return fault.BadField("redirect_status", "Browsers remember a %d, so it cannot go with opening an app. Use 302 or 307.", s.RedirectStatus)
		}
	default:
		return fault.BadField("redirect_status", "The redirect status must be 301, 302, 307 or 308.")
	}
	return nil
}

func set[T any](field, sent *T) {
	if sent != nil {
		*field = *sent
	}
}

func clean[T any](field, sent *T, cleaned func(T) (T, error)) (err error) {
	if sent != nil {
		*field, err = cleaned(*sent)
	}
	return err
}

func (p Policy) optionalDestination(field string) func(string) (string, error) {
	return func(url string) (string, error) {
		if strings.TrimSpace(url) == "" {
			return "", nil
		}
		return p.Destination(field, url)
	}
}

func cleanTitle(title string) (string, error) {
	title = strings.TrimSpace(title)
	if n := utf8.RuneCountInString(title); n > MaxTitleLength {
		return "", fault.BadField("title", "The title has %d characters; the limit is %d.", n, MaxTitleLength)
	}
	if !utf8.ValidString(title) || strings.ContainsRune(title, 0) {
		return "", fault.BadField("title", "The title has bytes that are not text.")
	}
	return title, nil
}

// CleanTag returns a tag as it is stored.
func CleanTag(tag string) string { return norm.NFC.String(strings.TrimSpace(tag)) }

// retag removes some of the link's tags, and then adds others.
func (l *Link) retag(add, remove []string) error {
	if len(add)+len(remove) == 0 {
		return nil
	}
	remove, err := cleanTags(remove)
	if err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(l.Tags), func(tag string) bool { return slices.Contains(remove, tag) })
	l.Tags, err = cleanTags(append(kept, add...))
	return err
}

// cleanTags drops empty and repeated tags, and keeps the order of the rest.
func cleanTags(given []string) ([]string, error) {
	var tags []string
	for _, tag := range given {
		switch tag = CleanTag(tag); {
		case tag == "" || slices.Contains(tags, tag):
		case utf8.RuneCountInString(tag) > MaxTagLength:
			return nil, fault.BadField("tags", "The tag that starts with %.20q is over the limit of %d characters.", tag, MaxTagLength)
		case !utf8.ValidString(tag) || strings.ContainsFunc(tag, unicode.IsControl):
			return nil, fault.BadField("tags", "The tag %q has a line break or another control character.", tag)
		case len(tags) == MaxTags:
			return nil, fault.BadField("tags", "A link can have %d tags at most.", MaxTags)
		default:
			tags = append(tags, tag)
		}
	}
	return tags, nil
}

func cleanTime(field string) func(time.Time) (time.Time, error) {
	return func(t time.Time) (time.Time, error) {
		// The parser lets such an offset through, but it cannot be written again.
		if _, offset := t.Zone(); max(offset, -offset) >= 24*60*60 {
			return t, fault.BadField(field, "The time's offset from UTC must be less than 24 hours.")
		}
		if t = t.UTC(); !t.IsZero() && (t.UnixMilli() <= 0 || t.Year() > 9999) {
			return t, fault.BadField(field, "The time must be after the start of 1970, and before the year 10000.")
		}
		return t.Truncate(time.Millisecond), nil
	}
}
