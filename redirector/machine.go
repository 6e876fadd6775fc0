package redirector

import (
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/redirector/internal/page"
)

// turnAwayBot answers the visit if it is a bot's, so that previews and scanners use up no limit. A visitor whom only
// signs give away may be a person, and so gets a button.
func (r *Redirector) turnAwayBot(v *visit) bool {
	e := v.event
	e.Time, e.Destination = v.request.Time(), v.entry.Special.Route(r.visitor(v)).URL
	agent := r.agents.Parse(e.UserAgent)
	signs := r.inspector.Signs(&e, agent, r.config.Place(e.IP).Network)
	switch _, reason := signs.Verdict(); {
	case agent.Bot != "" || signs.Has(sign.Head|sign.SignedAgent):
		r.holdBack(v, page.PeopleOnly)
	case reason != "":
		r.holdBack(v, page.Confirm)
	default:
		return false
	}
	return true
}

// pressed reports whether the visit was sent by the button of the page that asks a doubtful visitor to confirm.
func (v *visit) pressed() bool {
	return v.request.IsPost() && v.request.PostArgs().Has(page.ConfirmField)
}
