// Package inspect finds the signs that one request shows. Enrichment stores them, and the redirector asks for them
// before it spends a click of a link's limit, so the two always agree.
package inspect

import (
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
	"github.com/hoptrail/hoptrail/internal/memo"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// Inspector inspects requests. It is safe for concurrent use.
type Inspector struct{ operators *memo.Table[string, sign.Set] }

// New returns an inspector.
func New() *Inspector { return &Inspector{memo.New(10_000, operatorSigns)} }

// Signs returns the signs of a request, given what its agent says and who runs its network, if that is known.
func (in *Inspector) Signs(e *click.Event, agent useragent.Info, operator string) sign.Set {
	claims := ClaimsOf(e.UserAgent, agent)
	return in.SignsGiven(e, &claims, operator)
}

// SignsGiven is Signs for a caller that keeps the claims of each agent.
func (in *Inspector) SignsGiven(e *click.Event, claims *Claims, operator string) sign.Set {
	signs := addressSigns(e.IP)
	if signs == 0 && operator != "" {
		signs = in.operators.Get(operator)
	}
	if e.Facts.Has(click.Proxied) {
		// The network is the proxy's, and everyone behind it would share the blame.
		signs = signs&^sign.Hosting | sign.SharedAddress
	}
	signs |= claims.signs(e)
	if signs.Has(sign.NoAddress) {
		// A test client on the team's own machines sends neither this header nor a language, and stands for a person.
		signs &^= sign.NoFetchMode
	}
	return sign.Inspected | signs |
		when(e.Head, sign.Head) |
		when(e.Facts.Has(click.Confirmed), sign.Confirmed) |
		when(e.Facts.Has(click.SignedAgent), sign.SignedAgent) |
		when(e.Facts.Has(click.NoLanguage), sign.NoLanguage) |
		when(scrambledUTM(e.Query, e.Destination), sign.ScrambledUTM)
}

func when(seen bool, s sign.Set) sign.Set {
	if seen {
		return s
	}
	return 0
}
