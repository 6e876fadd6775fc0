package redirector

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/page"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
)

// clickIDPoll is how often a repeated form asks for the id of the first request's click.
const clickIDPoll = 50 * time.Millisecond

// formOf identifies the page that a visit was sent from, or returns "" if it came from none. Each page with a form carries
// a random value. The address and the agent go in too, so that a copy of the value lets nobody else in.
func formOf(v *visit) string {
	if !v.request.IsPost() {
		return ""
	}
	value := v.request.PostArgs().Peek(page.FormField)
	if len(value) == 0 {
		return ""
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %q", v.event.IP, v.event.UserAgent, value))
	return hex.EncodeToString(sum[:])
}

// serveForm answers a page's form. On a double tap a browser sends the form twice and follows only the second
// answer, so both must get the destination, while only the first is a click.
func (r *Redirector) serveForm(v *visit, form string) {
	l := v.entry.Special
	if l.PasswordHash != "" && !v.lockedOut && !r.guard.unlock(v) {
		return
	}
	unlock := link.Unlock{Link: l.ID, Form: form, At: v.request.Time()}
	switch {
	case v.ended():
		unlock.Gate = link.Closed
	case l.MaxClicks > 0:
		if r.turnAwayBot(v) {
			return
		}
		unlock.Gate = link.Limited
	}
	answer, err := r.admit(v, unlock)
	if err != nil {
		if unlock.Gate == link.Limited {
			r.unavailable(v.request, err)
			return
		}
		// With no limit at stake, a visit that may be counted twice is better than one that is refused.
		answer = link.Admission{Admitted: unlock.Gate == link.Open}
	}
	v.repeat, v.clickID = answer.Repeat, answer.ClickID
	if answer.Admitted && !v.lockedOut {
		r.send(v, l.Route(r.visitor(v)), fasthttp.StatusSeeOther)
	} else {
		r.serveExpired(v)
	}
	if err == nil && !v.repeat && v.clickID != "" {
		ctx, cancel := context.WithTimeout(context.Background(), resolve.Patience)
		defer cancel()
		if err := r.config.Store.KeepClickID(ctx, unlock, v.clickID); err != nil {
			r.metrics.complaints.Do(func() { r.config.Log.Warn("a form that is sent twice may lose its click id", "error", err) })
		}
	}
}

// admit asks the store about an unlock. A repeat may overtake the first request, and then waits a little for the id of
// its click.
func (r *Redirector) admit(v *visit, unlock link.Unlock) (link.Admission, error) {
	l := v.entry.Special
	for giveUp := time.Now().Add(resolve.Patience); ; time.Sleep(clickIDPoll) {
		answer, err := onceCounted(r, l, func(ctx context.Context) (link.Admission, error) { return r.config.Store.Admit(ctx, unlock) })
		awaitsID := v.wantsClickID() && answer.Repeat && answer.ClickID == "" && (answer.Admitted || l.ExpiredURL != "")
		if err != nil || !awaitsID || time.Now().After(giveUp) {
			return answer, err
		}
	}
}
