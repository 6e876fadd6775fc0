package verdict

import (
	"math"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/pkg/click"
)

// This traffic is model-made. The kinds of scanner follow public reports of mail filters. Their shares, and how people
// behave, are guesses.

// request is a click and the truth about it.
type request struct {
	click.Event
	kind    string
	scanner bool
}

// mailing is one mail to many recipients. It holds either a personal link, or the links of a newsletter.
type mailing struct {
	*rand.Rand
	sent time.Time
	// links is 0 if the links are personal.
	links     int
	firstLink int64
	requests  []request
}

// client is one address with one agent.
type client struct {
	kind    string
	scanner bool
	click.Event
}

func (m *mailing) between(least, most int) int { return least + m.IntN(most-least+1) }

// skewed draws small numbers more often than large ones, as the sizes of firms are.
func (m *mailing) skewed(least, most float64) float64 {
	return least * math.Pow(most/least, m.Float64())
}

func seconds(s float64) time.Duration { return time.Duration(s*1000) * time.Millisecond }

func (m *mailing) client(kind string, scanner bool, agent string, network ...byte) client {
	address := [4]byte{81, byte(m.Uint32()), byte(m.Uint32()), byte(m.Uint32())}
	copy(address[:], network)
	return client{kind, scanner, click.Event{IP: netip.AddrFrom4(address), UserAgent: agent, Language: "en"}}
}

func (m *mailing) open(c client, link int64, at time.Time) {
	c.ID, c.Time, c.Workspace, c.Domain, c.Link, c.Destination = m.Uint64(), at, 1, 1, link, "https://example.com/?utm_medium=email"
	m.requests = append(m.requests, request{c.Event, c.kind, c.scanner})
}

// mail returns the links of one recipient's mail.
func (m *mailing) mail() []int64 {
	if m.links == 0 {
		m.firstLink++
		return []int64{m.firstLink}
	}
	links := make([]int64, m.links)
	for i := range links {
		links[i] = m.firstLink + int64(i)
	}
	return links
}

// scan fetches every link of so many mails as they are delivered, some seconds apart, and about one link a second.
func (m *mailing) scan(c client, mails int, apart float64, headFirst bool) {
	at := m.sent.Add(seconds(m.Float64() * 600))
	for range mails {
		at = at.Add(seconds(m.ExpFloat64() * apart))
		next := at
		for _, link := range m.mail() {
			if head := c; headFirst {
				head.Head = true
				m.open(head, link, next)
				next = next.Add(seconds(m.skewed(0.1, 6)))
			}
			m.open(c, link, next)
			next = next.Add(seconds(m.skewed(0.4, 2.2)))
		}
	}
}

func (m *mailing) addScanners() {
	// A newsletter has many links, so fewer of its mails make as many requests.
	mails := func(least, most float64) int { return max(1, int(m.skewed(least, most))/max(1, m.links/2)) }
	for range 10 {
		m.scan(m.client("a mail filter's network", true, chrome, 40, 107), mails(1, 60), 20, m.IntN(2) == 0)
		m.scan(m.client("HEAD, then GET", true, chrome), mails(1, 60), 20, true)
	}
	for range 5 {
		m.scan(m.client("an old browser in a cloud", true, oldChrome, 20), mails(1, 60), 20, false)
		scrambler := m.client("scrambled UTM values", true, chrome)
		scrambler.Query = "utm_medium=fzbvy"
		m.scan(scrambler, mails(1, 60), 20, false)
	}
	if m.links > 0 {
		for range 10 {
			m.scan(m.client("a sweep from a cloud", true, chrome, 20), mails(1, 60), 20, false)
			m.scan(m.client("a sweep from a firm", true, chrome), mails(1, 60), 20, false)
		}
		return
	}
	for range 3 {
		m.scan(m.client("a large firm's gateway", true, chrome), mails(120, 800), m.skewed(0.1, 2.5), false)
		m.scan(m.client("a small firm's gateway", true, chrome), mails(2, 40), m.skewed(0.3, 5), false)
	}
	for range 15 {
		m.scan(m.client("one link, like a browser", true, chrome), 1, 1, false)
	}
}

// read has so many people click, on average some minutes after the mail was sent. Some tap twice, and some open tabs.
func (m *mailing) read(c client, people int, minutes float64) {
	for range people {
		at, links := m.sent.Add(seconds(m.ExpFloat64()*minutes*60)), m.mail()
		m.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
		opened := 1
		if c.UserAgent != iPhone && m.IntN(8) == 0 {
			// Each further tab is half as likely, so now and then a reader opens eight.
			for opened = 2; m.IntN(2) == 0; {
				opened++
			}
		}
		for _, link := range links[:min(opened, len(links))] {
			m.open(c, link, at)
			if m.IntN(12) == 0 {
				m.open(c, link, at.Add(seconds(m.skewed(0.1, 1))))
			}
			at = at.Add(seconds(m.skewed(0.6, 6)))
		}
	}
}

func (m *mailing) addPeople() {
	for range 1200 {
		m.read(m.client("at home", false, []string{chrome, iPhone}[m.IntN(2)]), 1, 90)
	}
	for range 20 {
		m.read(m.client("with an old browser", false, oldChrome), 1, 90)
	}
	for range 8 {
		m.read(m.client("in an office", false, chrome), int(m.skewed(5, 250)), m.skewed(12, 90))
	}
	for range 3 {
		m.read(m.client("on cloud desktops", false, chrome, 20), int(m.skewed(2, 60)), m.skewed(12, 90))
		m.read(m.client("behind a carrier", false, iPhone), int(m.skewed(20, 400)), m.skewed(3, 60))
		m.read(m.client("behind Private Relay", false, iPhone, 172, 225), int(m.skewed(20, 400)), m.skewed(3, 60))
	}
	proxied := m.client("behind an undeclared proxy", false, chrome, []byte{10, 20, 81}[m.IntN(3)])
	proxied.Facts = click.Proxied
	m.read(proxied, 400, 5)
}

// mailings returns the requests of two mailings with personal links and two newsletters, in order of time.
func mailings(seed uint64) []request {
	random := rand.New(rand.NewPCG(seed, 0))
	var all []request
	for i := range 4 {
		m := &mailing{Rand: random, sent: morning.Add(time.Duration(i) * time.Hour), firstLink: int64(i+1) * 1_000_000}
		if i%2 == 1 {
			m.links = m.between(5, 20)
		}
		m.addScanners()
		m.addPeople()
		all = append(all, m.requests...)
	}
	slices.SortStableFunc(all, func(a, b request) int { return a.Time.Compare(b.Time) })
	return all
}
