package sign

import "github.com/hoptrail/hoptrail/internal/enrich/useragent"

// The reasons for a verdict, beside those that an agent gives. They are stored with clicks, so they never change.
const (
	ReasonScanner    = "scanner"
	ReasonOwnTraffic = "own_traffic"
	// ReasonImported is for a click that its file calls a bot's, and our own rules do not.
	ReasonImported = "imported"
)

// Verdict returns the bot and the reason that the signs of one request add up to, or nothing for a person.
func (s Set) Verdict() (bot, reason string) {
	switch {
	case s.Has(OwnNetwork):
		return "Own traffic", ReasonOwnTraffic
	case s.Has(SignedAgent):
		return "Signed agent", useragent.ReasonAI
	case s.Has(Confirmed):
		return "", ""
	case s.Has(Preloader):
		return "TikTok", useragent.ReasonPreview
	case s.Has(MetaNetwork):
		return "Facebook", ReasonScanner
	case s.Has(MailFilter | ScrambledUTM):
		return "Mail scanner", ReasonScanner
	case (s & Weak).Count() >= 2:
		return useragent.Unnamed, ReasonScanner
	}
	return "", ""
}
