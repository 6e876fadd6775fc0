package webhook

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/hoptrail/hoptrail/internal/chat"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/transfer"
)

// A batch ends at whichever comes first. Many servers refuse a body of more than a megabyte.
const (
	batchClicks = 1000
	batchBytes  = 1_000_000
)

// linksKept bounds a packer's memory to about 20 MB.
const linksKept = 8000

// fresh is a click that has yet to be turned into messages.
type fresh struct {
	clickstore.Click
	// wasBot says that it was read before as a bot's, so the webhooks that ask for bots have had it.
	wasBot bool
}

// shownClick is a click in a payload, but for its link.
type shownClick struct {
	ID         string            `json:"id"`
	Time       string            `json:"time"`
	LinkID     string            `json:"link_id"`
	Visitor    *string           `json:"visitor"`
	Bot        bool              `json:"bot"`
	Dimensions map[string]string `json:"dimensions"`
}

// packer turns clicks into messages for one turn. It reads and encodes a link once, however many clicks that has.
type packer struct {
	store     FeedStore
	payloads  Payloads
	directory *link.Directory
	links     map[int64]link.Link
	encoded   map[int64][]byte
	values    map[string]string
}

func (f *Feeder) newPacker() *packer {
	return &packer{store: f.Store, payloads: f.Payloads, links: map[int64]link.Link{}, encoded: map[int64][]byte{}, values: map[string]string{}}
}

// readLinks adds the links of some clicks to those that it has.
func (p *packer) readLinks(ctx context.Context, clicks []fresh) error {
	if len(p.links) > linksKept {
		clear(p.links)
		clear(p.encoded)
	}
	unread := map[int64]bool{}
	for i := range clicks {
		if _, known := p.links[clicks[i].Link]; !known {
			unread[clicks[i].Link] = true
		}
	}
	links, err := p.store.LinksByID(ctx, slices.Sorted(maps.Keys(unread)))
	maps.Copy(p.links, links)
	return err
}

// messages returns the messages of some clicks for all the webhooks that ask for them.
func (p *packer) messages(ctx context.Context, workspace int64, clicks []fresh) (all []outbox.Message, err error) {
	if len(clicks) == 0 {
		return nil, nil
	}
	audience, err := p.store.Audience(ctx, workspace)
	if err != nil {
		return nil, err
	}
	if err := p.readLinks(ctx, clicks); err != nil {
		return nil, err
	}
	if p.directory, err = p.payloads.Directory(ctx); err != nil {
		return nil, err
	}
	for _, w := range audience.Webhooks {
		pack := p.forPrograms
		if w.Format != JSON {
			pack = p.forChat
		}
		if wanted := p.wanted(audience, &w, clicks); len(wanted) > 0 {
			some, err := pack(&w, wanted)
			if err != nil {
				return nil, err
			}
			all = append(all, some...)
		}
	}
	return all, nil
}

// wanted picks a webhook's clicks. Those of a link that has been purged meanwhile go to nobody.
func (p *packer) wanted(audience outbox.Audience, w *outbox.Webhook, clicks []fresh) (wanted []*clickstore.Click) {
	var l link.Link
	event := outbox.Event{Type: outbox.Click, Subject: outbox.Subject{Link: &l}}
	for i := range clicks {
		c := &clicks[i]
		l = p.links[c.Link]
		if l.ID != 0 && !c.Time.Before(w.ClicksFrom) && (w.Bots && !c.wasBot || !w.Bots && c.Bot == "") && audience.Wants(w, &event) {
			wanted = append(wanted, &c.Click)
		}
	}
	return wanted
}

func (p *packer) forPrograms(w *outbox.Webhook, clicks []*clickstore.Click) (messages []outbox.Message, err error) {
	const opening, closing, envelope = `{"items":[`, `]}`, 100
	var item []byte
	for i, c := range clicks {
		if item, err = p.encode(item[:0], c); err != nil {
			return nil, err
		}
		if last := len(messages) - 1; w.Batch && last >= 0 && messages[last].Events < batchClicks && len(messages[last].Data)+len(item)+envelope < batchBytes {
			m := &messages[last]
			m.Data = append(append(append(m.Data[:len(m.Data)-len(closing)], ','), item...), closing...)
			m.Events++
			continue
		}
		m := outbox.NewMessage(w.Queue(), w.Workspace, outbox.Click, c.Time)
		if w.Batch {
			m.Data = make([]byte, 0, min(batchBytes, 2*len(item)*(len(clicks)-i)))
			m.Data = append(append(append(m.Data, opening...), item...), closing...)
		} else {
			m.Data = slices.Clone(item)
		}
		messages = append(messages, m)
	}
	return messages, nil
}

// encode appends a click as JSON.
func (p *packer) encode(to []byte, c *clickstore.Click) (_ []byte, err error) {
	if p.encoded[c.Link] == nil {
		if p.encoded[c.Link], err = json.Marshal(p.payloads.Link(p.directory, p.links[c.Link])); err != nil {
			return nil, err
		}
	}
	clear(p.values)
	for _, attribute := range clickstore.Attributes {
		if value := *attribute.Of(c); value != "" {
			p.values[string(attribute.Name)] = value
		}
	}
	if source := c.Source(); source != "" {
		p.values[string(clickstore.BySource)] = source
	}
	shown := shownClick{
		ID: strconv.FormatUint(c.ID, 10), Time: c.Time.UTC().Format(timeLayout), LinkID: strconv.FormatInt(c.Link, 10), Bot: c.Bot != "", Dimensions: p.values,
	}
	if c.Visitor != 0 {
		shown.Visitor = new(transfer.VisitorID(c.Visitor))
	}
	fields, err := json.Marshal(shown)
	if err != nil {
		return nil, err
	}
	// The link is put in by hand, since the encoder would check its JSON again for every click.
	to = append(append(to, fields[:len(fields)-1]...), `,"link":`...)
	return append(append(to, p.encoded[c.Link]...), '}'), nil
}

// forChat counts the clicks of each link, which is all that a chat is told.
func (p *packer) forChat(w *outbox.Webhook, clicks []*clickstore.Click) (_ []outbox.Message, err error) {
	var counts chat.Clicks
	place := map[int64]int{}
	for _, c := range clicks {
		if _, known := place[c.Link]; !known {
			l := p.links[c.Link]
			place[c.Link] = len(counts.Items)
			counts.Items = append(counts.Items, chat.LinkClicks{ShortURL: p.directory.ShortURL(l.Address()), Title: l.Title})
		}
		item := &counts.Items[place[c.Link]]
		if item.Clicks++; c.Bot != "" {
			item.Bots++
		}
	}
	m := outbox.NewMessage(w.Queue(), w.Workspace, outbox.Click, clicks[0].Time)
	m.Events = len(clicks)
	m.Data, err = json.Marshal(counts)
	return []outbox.Message{m}, err
}
