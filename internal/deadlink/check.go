// Package deadlink finds the links whose destinations have stopped working, in the workspaces that ask for it.
package deadlink

import (
	"time"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

const (
	// failuresToBreak is how many checks in a row must fail.
	failuresToBreak = 3
	// retriesPerCheck makes the pause after a failure 15 minutes where checks are daily.
	retriesPerCheck = 96
)

// Finding is what a check has shown.
type Finding int

// The findings.
const (
	// Works is any answer that does not say the page is gone or failing. A site may turn a program away and serve people.
	Works Finding = iota
	Fails
	// Unsure changes nothing: the fault may be our own network's, or the host has asked to be left alone.
	Unsure
	// Barred is a destination that must not be fetched, and so cannot be called broken.
	Barred
)

// Result is one check of one link, as the link was when the check began.
type Result struct {
	Link    *link.Link
	Finding Finding
	// Cause is a link.Breakage's, for a destination that Fails.
	Cause string
	// Host is the destination's host and port. Answered says that an HTTP answer came from there.
	Host     string
	Answered bool
	// NotBefore puts the next check off.
	NotBefore time.Time
}

// Check is what is kept of a link's checks.
type Check struct {
	// Edited is the link's UpdatedAt when it was last checked. A link that has been edited since is due at once.
	Edited   time.Time
	DueAt    time.Time
	Failures int
	// Host answered at AnsweredAt, so it can later show whether our own network is up.
	Host       string
	AnsweredAt time.Time
	// Missed is true from a check that was due before a restore until the link is found to work or to be broken. The
	// install that was backed up may have found the same and told of it, so it is not told again.
	Missed bool
}

// Breakdown is the Data of link.broken and link.recovered.
type Breakdown struct {
	Cause       string    `json:"cause"`
	BrokenSince time.Time `json:"broken_since"`
}

// apply brings a link and its check up to date with a result, and returns the event of that, if there is one.
func (r Result) apply(l *link.Link, c *Check, every time.Duration, now time.Time) *outbox.Event {
	if !l.UpdatedAt.Equal(r.Link.UpdatedAt) || l.URL != r.Link.URL {
		// The link was edited during the check.
		return nil
	}
	if !c.Edited.Equal(l.UpdatedAt) {
		*c = Check{Edited: l.UpdatedAt}
	} else if c.DueAt.After(now) {
		// Another process has just made the same check, and one failure must not count twice.
		return nil
	}
	if c.Host = r.Host; r.Answered {
		c.AnsweredAt = now
	}
	was, pause := l.Breakage, every
	switch r.Finding {
	case Works, Barred:
		c.Failures, l.Breakage = 0, link.Breakage{}
	case Fails:
		if c.Failures++; c.Failures >= failuresToBreak && !l.Broken() {
			l.Breakage = link.Breakage{Since: now, Cause: r.Cause}
		}
		if pause = every / retriesPerCheck; l.Broken() {
			// What has been dead for long is asked less and less often.
			pause = min(every, max(pause, now.Sub(l.Breakage.Since)/10))
		}
	case Unsure:
		pause = every / retriesPerCheck
	}
	if c.DueAt = now.Add(pause); r.NotBefore.After(c.DueAt) {
		c.DueAt = r.NotBefore
	}

	if c.Missed {
		c.Missed = r.Finding == Unsure || r.Finding == Fails && !l.Broken()
		return nil
	}
	event := &outbox.Event{Workspace: l.Workspace, Time: now, Subject: outbox.Subject{Link: l}}
	switch {
	case l.Broken() && was.Since.IsZero():
		event.Type, event.Text, event.Data = outbox.LinkBroken, Describe(r.Cause), Breakdown{r.Cause, now}
	case !was.Since.IsZero() && r.Finding == Works:
		event.Type, event.Data = outbox.LinkRecovered, Breakdown{was.Cause, was.Since}
	default:
		return nil
	}
	return event
}

// The causes of a failure other than an HTTP status.
const (
	causeTimeout    = "timeout"
	causeDNS        = "dns"
	causeConnection = "connection"
	causeTLS        = "tls"
	causeRedirects  = "redirects"
)

var causes = map[string]outbox.Text{
	causeTimeout:    {English: "no answer in time", Chinese: "响应超时"},
	causeDNS:        {English: "its name is not found", Chinese: "域名无法解析"},
	causeConnection: {English: "no connection", Chinese: "无法连接"},
	causeTLS:        {English: "its certificate is not valid", Chinese: "证书无效"},
	causeRedirects:  {English: "its redirects lead nowhere", Chinese: "重定向没有终点"},
}

// Describe words the cause of a link.Breakage.
func Describe(cause string) outbox.Text {
	if text, known := causes[cause]; known {
		return text
	}
	return outbox.Text{English: "answers " + cause, Chinese: "返回 " + cause}
}
