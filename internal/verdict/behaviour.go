package verdict

import (
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// The thresholds. Flagging a person is worse than missing a scanner, so each errs that way. Run the simulation in
// simulation_test.go after changing one.
const (
	// getAfterHead is how soon a GET must follow a HEAD to be the same scanner's.
	getAfterHead = 10 * time.Second

	// A run is a visitor's clicks with no pause longer than runPause. A reader may open a handful of tabs in one, so it
	// takes sweepLinks different links, or doubtedSweepLinks from a visitor who is in doubt already.
	runPause          = 2500 * time.Millisecond
	sweepLinks        = 8
	doubtedSweepLinks = 6
	// crowdReach is how far on each side of a run the visitor's other clicks are counted.
	crowdReach = time.Minute

	gatewayLinks  = 100
	gatewayWindow = 5 * time.Minute
)

// doubts are the weak signs that lower the bar. A missing header is none, since a proxy may strip it from everyone.
const doubts = sign.Hosting | sign.OldBrowser

// visit is a click, and what the rules make of it.
type visit struct {
	clickstore.Visit
	found sign.Set
}

func (v *visit) since(earlier *visit) time.Duration {
	return time.Duration(v.Millis-earlier.Millis) * time.Millisecond
}

// timed reports whether the click's time is known to the second. An imported log may give only minutes, or days, so
// each sign needs a timed click among its evidence.
func timed(v *visit) bool { return !v.Imported || v.Millis%time.Minute.Milliseconds() != 0 }

// findSigns sets what is found in each of one visitor's visits, which are in order of time.
func findSigns(visits []visit) {
	findGetsAfterHeads(visits)
	// The people of one visitor may differ in language, or in the page that they came from. A scanner does not.
	byClient := map[string][]*visit{}
	for i := range visits {
		byClient[visits[i].Client] = append(byClient[visits[i].Client], &visits[i])
	}
	for _, own := range byClient {
		findSweeps(own)
		findGateway(own)
	}
}

func findGetsAfterHeads(visits []visit) {
	lastHead := map[int64]*visit{}
	// A log with whole seconds may give both requests one time, so each GET also looks at the HEADs of its own instant.
	next := 0
	for i := range visits {
		v := &visits[i]
		for ; next < len(visits) && visits[next].Millis <= v.Millis; next++ {
			if visits[next].Signs.Has(sign.Head) {
				lastHead[visits[next].Link] = &visits[next]
			}
		}
		if head := lastHead[v.Link]; head != nil && !v.Signs.Has(sign.Head) && v.since(head) <= getAfterHead && (timed(v) || timed(head)) {
			v.found |= sign.HeadThenGet
		}
	}
}

// findSweeps finds the runs that open too many links for a hand. The people of a busy office make such a run by chance,
// but then make many more lone clicks around it, which a scanner does not.
func findSweeps(visits []*visit) {
	var sweeps [][]*visit
	var lone []int64
	for start, end := 0, 1; start < len(visits); start, end = end, end+1 {
		for end < len(visits) && visits[end].since(visits[end-1]) <= runPause {
			end++
		}
		if run := visits[start:end]; isSweep(run) {
			sweeps = append(sweeps, run)
		} else {
			for _, v := range run {
				lone = append(lone, v.Millis)
			}
		}
	}
	for _, run := range sweeps {
		first, _ := slices.BinarySearch(lone, run[0].Millis-crowdReach.Milliseconds())
		last, _ := slices.BinarySearch(lone, run[len(run)-1].Millis+crowdReach.Milliseconds())
		if last-first < linksIn(run) {
			for _, v := range run {
				v.found |= sign.Sweep
			}
		}
	}
}

func isSweep(run []*visit) bool {
	if !slices.ContainsFunc(run, timed) {
		return false
	}
	if run[0].Signs.Has(doubts) {
		return linksIn(run) >= doubtedSweepLinks
	}
	// A carrier puts thousands of identical phones behind one address, at any rate. Only a steady beat is no crowd's.
	return linksIn(run) >= sweepLinks && (!slices.ContainsFunc(run, isHandheld) || steady(run))
}

func isHandheld(v *visit) bool { return v.Handheld }

// steady reports whether the pauses in a run are all long enough to be timed, and about the same.
func steady(run []*visit) bool {
	shortest, longest := runPause, time.Duration(0)
	for i := 1; i < len(run); i++ {
		pause := run[i].since(run[i-1])
		shortest, longest = min(shortest, pause), max(longest, pause)
	}
	return shortest >= 500*time.Millisecond && longest <= shortest*3/2
}

func linksIn(visits []*visit) int {
	links := map[int64]bool{}
	for _, v := range visits {
		links[v.Link] = true
	}
	return len(links)
}

// findGateway finds the stretches in which a visitor opens more links than any office does, however unevenly.
func findGateway(visits []*visit) {
	if len(visits) < gatewayLinks || (slices.ContainsFunc(visits, isHandheld) && !visits[0].Signs.Has(doubts)) {
		return
	}
	inWindow := map[int64]int{}
	oldest, flagged, lastTimed := 0, 0, -1
	for i, v := range visits {
		if timed(v) {
			lastTimed = i
		}
		inWindow[v.Link]++
		for ; v.since(visits[oldest]) > gatewayWindow; oldest++ {
			link := visits[oldest].Link
			if inWindow[link]--; inWindow[link] == 0 {
				delete(inWindow, link)
			}
		}
		if len(inWindow) >= gatewayLinks && lastTimed >= oldest {
			for flagged = max(flagged, oldest); flagged <= i; flagged++ {
				visits[flagged].found |= sign.Gateway
			}
		}
	}
}
