package demo

import (
	"fmt"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/pkg/click"
)

const (
	mailingTag = "scanned-mailing"
	// mailingLinks is enough for a scanner that opens them all to be found by that alone.
	mailingLinks = 8
	// mostScans keeps the mailing a small thing in a huge sample, and in memory.
	mostScans = 2000
)

// mailing returns the links of one mail to shops that sell the gear, whose mail is filtered.
func mailing(sent time.Time) []*placement {
	links := make([]*placement, mailingLinks)
	for i := range links {
		path := fmt.Sprintf("/trade/%d?%s", i+1, utm(email, "trade-catalogue"))
		links[i] = &placement{
			Settings: page("Trade catalogue: "+products[i], path, mailingTag), folder: "Campaigns",
			outlet: email, start: sent, peak: 6 / float64(i+1), halfLife: 8 * time.Hour,
		}
	}
	return links
}

// scans returns at most so many requests, in order of time, by scanners that pose as Chrome and open every link of the
// mailing as it is delivered. Every third sends HEAD first. Only their behaviour gives them away.
func (t *traffic) scans(most int64) []click.Event {
	links := slices.DeleteFunc(slices.Clone(t.placements), func(p *placement) bool { return !slices.Contains(p.Tags, mailingTag) })
	var events []click.Event
	for scan := 0; scan < mostScans && int64(len(events))+2*mailingLinks <= most; scan++ {
		e := click.Event{IP: t.bots.address(t.random), UserAgent: windows, Language: "en-US"}
		e.Time = links[0].start.Add(time.Duration(t.random.IntN(600_000)) * time.Millisecond)
		for _, p := range links {
			e.Workspace, e.Link, e.Domain, e.Destination = p.stored.Workspace, p.stored.ID, p.stored.Domain, p.stored.URL
			for _, head := range []bool{true, false} {
				if !head || scan%3 == 0 {
					e.ID, e.Head, e.Time = t.random.Uint64(), head, e.Time.Add(time.Duration(600+t.random.IntN(800))*time.Millisecond)
					events = append(events, e)
				}
			}
		}
	}
	slices.SortStableFunc(events, func(a, b click.Event) int { return a.Time.Compare(b.Time) })
	return events
}
