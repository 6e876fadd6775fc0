package alert

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// audience is whom a workspace's alerts go to. Each receiver gets an alert of its own, made of what it may see.
type audience struct {
	workspace account.Workspace
	zone      *time.Location
	adminURL  string
	receivers []receiver
}

// receiver is a webhook or a member's mailbox.
type receiver struct {
	webhook int64
	Reader
	// hidden are the folders whose clicks it must not be told of, and wants says which links it is told of.
	hidden []int64
	wants  func(*link.Link) bool
}

func (s *Service) audience(ctx context.Context, settings Settings) (a audience, err error) {
	a.adminURL = s.AdminURL
	if a.zone, err = time.LoadLocation(settings.Zone); err != nil {
		return a, err
	}
	if a.workspace, err = s.Store.Workspace(ctx, settings.Workspace); err != nil {
		return a, err
	}
	hooks, err := s.Store.Audience(ctx, settings.Workspace)
	if err != nil {
		return a, err
	}
	for _, w := range hooks.Webhooks {
		if !slices.Contains(w.Events, outbox.Alert) {
			continue
		}
		r := receiver{webhook: w.ID, wants: func(l *link.Link) bool {
			return hooks.Wants(&w, &outbox.Event{Type: outbox.Alert, Subject: outbox.Subject{Link: l}})
		}}
		if !w.LimitedFolders {
			r.hidden = hooks.Limited
		}
		a.receivers = append(a.receivers, r)
	}
	if !s.CanMail {
		return a, nil
	}
	readers, err := s.Store.AlertReaders(ctx, settings.Workspace)
	for _, reader := range readers {
		actor, err := s.ActorOf(ctx, settings.Workspace, strconv.FormatInt(reader.ID, 10))
		if err == nil {
			a.receivers = append(a.receivers, receiver{Reader: reader, hidden: actor.Hidden, wants: func(l *link.Link) bool { return l.VisibleTo(actor) }})
		} else if fault.KindOf(err) != fault.NotFound {
			return a, err
		}
	}
	return a, err
}

// eachAudience does some work for each workspace that has turned an alert on and has someone to tell. One that fails
// does not stop the rest.
func (s *Service) eachAudience(ctx context.Context, on func(Settings) bool, work func(Settings, audience) error) error {
	all, failures := s.Store.AllAlertSettings(ctx)
	for _, settings := range all {
		if !on(settings) {
			continue
		}
		a, err := s.audience(ctx, settings)
		if err == nil && len(a.receivers) > 0 {
			err = work(settings, a)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// notice is an alert before it is addressed.
type notice struct {
	kind Kind
	// data holds the fields for programs.
	data map[string]any
	// words returns the text in a language.
	words func(language string) wording
	// page is the path in the dashboard that shows more.
	page string
}

// wording is a headline, and under it a sentence, some rows or both.
type wording struct {
	headline, detail string
	rows             []mail.Row
}

func (w wording) text() string {
	lines := []string{w.headline}
	for _, row := range w.rows {
		lines = append(lines, "• "+row.Label+" · "+row.Value)
	}
	return strings.TrimSpace(strings.Join(append(lines, w.detail), "\n"))
}

func (a audience) event(to receiver, n notice, now time.Time) outbox.Event {
	if to.webhook != 0 {
		n.data["kind"] = n.kind
		text := outbox.Text{English: n.words("en").text(), Chinese: n.words("zh").text()}
		return outbox.Event{Workspace: a.workspace.ID, Type: outbox.Alert, Time: now, Webhook: to.webhook, Subject: outbox.Subject{Text: text}, Data: n.data}
	}
	language := a.workspace.Language
	w, say := n.words(language), mail.Words(language)
	letter := mail.Letter{
		Language: language, Subject: say("%s: %s", "%s：%s", a.workspace.Name, w.headline), Heading: w.headline,
		Parts:  slices.DeleteFunc([]mail.Part{{Rows: w.rows}, {Text: w.detail}}, func(p mail.Part) bool { return len(p.Rows) == 0 && p.Text == "" }),
		Button: &mail.Button{Label: say("Open Hoptrail", "打开 Hoptrail"), URL: a.adminURL + n.page},
		Footer: say("You asked for the alerts of %s by mail. Turn them off at %s", "你订阅了 %s 的提醒邮件，可在此关闭：%s", a.workspace.Name, a.adminURL+"/settings/alerts"),
	}
	return letter.Event(to.Email, a.workspace.ID, outbox.Alert, now)
}

// clock writes a time in the workspace's zone.
func (a audience) clock(t time.Time) string { return t.In(a.zone).Format("2006-01-02 15:04 MST") }
