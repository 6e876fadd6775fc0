package webhook

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/chat"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

const (
	maxName   = 100
	maxSecret = 255
	// maxNarrowing bounds the tags, and the links, that every event is compared with.
	maxNarrowing = 100
	// These stand for what ShownURL leaves out. The second is net/url's choice.
	hiddenPart     = "…"
	hiddenPassword = "xxxxx"
)

// Fields are the settings of a webhook. Those that are nil stay as they are.
type Fields struct {
	Name, URL *string
	// Secret is the one that Feishu or DingTalk gives to sign with.
	Secret                               *string
	Events                               *[]outbox.Type
	Tags                                 *[]string
	Links                                *[]int64
	Bots, Batch, LimitedFolders, Enabled *bool
}

// ShownURL returns a webhook's URL without what is secret in it: a password, or all of a chat's but the host.
func ShownURL(w outbox.Webhook) string {
	address, err := url.Parse(w.URL)
	if err != nil {
		return ""
	}
	if w.Format != JSON {
		return address.Scheme + "://" + address.Host + "/" + hiddenPart
	}
	return address.Redacted()
}

// isShown reports whether a URL was made from one of ShownURL, and so has lost its secret.
func isShown(typed string) bool {
	address, err := url.Parse(strings.TrimSpace(typed))
	if err != nil {
		return false
	}
	password, _ := address.User.Password()
	return password == hiddenPassword || address.Path == "/"+hiddenPart
}

// check refuses what is wrong with the fields of a webhook, and tidies the rest. It may look a name up, so it holds no lock.
func (s *Service) check(ctx context.Context, w outbox.Webhook, f *Fields) error {
	isChat, signed := chat.Lookup(w.Format)
	switch {
	case !isChat && w.Format != JSON:
		return fault.BadField("format", "The format must be json, slack, discord, feishu, dingtalk or wecom.")
	case f.Name != nil && utf8.RuneCountInString(*f.Name) > maxName:
		return fault.BadField("name", "The name can have at most %d characters.", maxName)
	case f.Secret != nil && *f.Secret != "" && !signed:
		return fault.BadField("secret", "Only Feishu and DingTalk give a secret. Hoptrail makes that of a json webhook.")
	case f.Secret != nil && len(*f.Secret) > maxSecret:
		return fault.BadField("secret", "The secret can be at most %d bytes long.", maxSecret)
	case f.Tags != nil && (len(*f.Tags) > maxNarrowing || slices.ContainsFunc(*f.Tags, badTag)):
		return fault.BadField("tags", "A webhook can name up to %d tags, each of 1 to %d characters.", maxNarrowing, maxName)
	}
	if !signed {
		f.Secret = nil
	}
	if f.Links != nil {
		if err := s.checkLinks(ctx, w, *f.Links); err != nil {
			return err
		}
	}
	// A program that sends back what it was shown changes nothing.
	if f.URL == nil || w.URL != "" && *f.URL == ShownURL(w) {
		f.URL = nil
		return nil
	}
	if isShown(*f.URL) {
		return fault.BadField("url", "This URL is as Hoptrail shows it, with %s or %s in place of its secret. Give the whole URL.", hiddenPassword, hiddenPart)
	}
	address, err := s.Client.Check(ctx, "url", *f.URL)
	f.URL = &address
	return err
}

func badTag(tag string) bool {
	return link.CleanTag(tag) == "" || utf8.RuneCountInString(tag) > maxName
}

// checkLinks lets a link stay that has been purged since it was named.
func (s *Service) checkLinks(ctx context.Context, w outbox.Webhook, ids []int64) error {
	if len(ids) > maxNarrowing {
		return fault.BadField("links", "A webhook can name up to %d links. For more, give them a tag.", maxNarrowing)
	}
	links, err := s.Store.LinksByID(ctx, ids)
	for _, id := range ids {
		if err == nil && links[id].Workspace != w.Workspace && !slices.Contains(w.Links, id) {
			return fault.BadField("links", "One of the ids is not that of a link in this workspace.")
		}
	}
	return err
}

func (f Fields) apply(w *outbox.Webhook, now time.Time) error {
	if f.URL != nil && *f.URL != w.URL {
		w.URL, w.FailingSince = *f.URL, time.Time{}
	}
	set(&w.Name, f.Name, strings.TrimSpace)
	set(&w.Secret, f.Secret, strings.TrimSpace)
	set(&w.Events, f.Events, distinct)
	set(&w.Links, f.Links, distinct)
	set(&w.Tags, f.Tags, func(tags []string) (clean []string) {
		for _, tag := range tags {
			clean = append(clean, link.CleanTag(tag))
		}
		return distinct(clean)
	})
	for field, value := range map[*bool]*bool{&w.Bots: f.Bots, &w.Batch: f.Batch, &w.LimitedFolders: f.LimitedFolders} {
		if value != nil {
			*field = *value
		}
	}
	if f.Enabled != nil && *f.Enabled {
		w.Off = ""
	} else if f.Enabled != nil && w.Off == "" {
		w.Off = outbox.Paused
	}
	if w.Off != "" || !slices.Contains(w.Events, outbox.Click) {
		w.ClicksFrom = time.Time{}
	} else if w.ClicksFrom.IsZero() {
		w.ClicksFrom = now
	}
	if len(w.Events) == 0 || slices.ContainsFunc(w.Events, func(t outbox.Type) bool { return !slices.Contains(outbox.Types, t) }) {
		return fault.BadField("events", "Choose at least one of these events: %s.", outbox.Types)
	}
	if w.URL == "" {
		return fault.BadField("url", "A webhook needs a URL.")
	}
	return nil
}

func set[T any](field, value *T, tidy func(T) T) {
	if value != nil {
		*field = tidy(*value)
	}
}

// distinct returns a list in its own order, without repeats.
func distinct[T comparable](list []T) (firsts []T) {
	for _, item := range list {
		if !slices.Contains(firsts, item) {
			firsts = append(firsts, item)
		}
	}
	return firsts
}
