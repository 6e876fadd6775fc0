package enrich

import (
	"github.com/zeebo/xxh3"

	"github.com/hoptrail/hoptrail/internal/enrich/inspect"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
)

// agent is all that any step reads from a User-Agent header, so that a click needs one look-up for it.
type agent struct {
	useragent.Info
	claims inspect.Claims
	// digest stands for the header in a visitor's hash.
	digest uint64
	// channel is what the app alone suggests.
	channel string
}

func agentOf(header string) *agent {
	info := useragent.Read(header)
	return &agent{Info: info, claims: inspect.ClaimsOf(header, info), digest: xxh3.HashString(header), channel: channelOfApp(info.App)}
}

// headRequest is the sender of a HEAD request that names no bot.
var headRequest = useragent.Info{Device: useragent.Other, Bot: useragent.Unnamed, BotReason: useragent.ReasonHead}

func (w *work) agent() {
	// No real agent is too long for the cache, whose memory must stay bounded.
	if header := w.event.UserAgent; len(header) <= useragent.MaxAgent {
		w.sender = w.agents.Get(header)
	} else {
		w.sender = agentOf(header)
	}
	a, c := &w.sender.Info, w.click
	c.Signs = w.inspector.SignsGiven(w.event, &w.sender.claims, c.Network)
	if w.event.Head && a.Bot == "" {
		a = &headRequest
	}
	c.Device, c.OS, c.Browser, c.App, c.Bot, c.BotReason = a.Device, a.OS, a.Browser, a.App, a.Bot, a.BotReason
}
