package verdict

import "time"

// A burst is burstClicks of one visitor within burstLength. Every sweep holds one. So does every gateway, since its
// clicks cannot all be further apart and still fit into its window.
const (
	burstClicks = doubtedSweepLinks
	burstLength = gatewayWindow / ((gatewayLinks - 1) / (burstClicks - 1))
)

// watched holds the visitors of a day for whom even a lone click can change a verdict, with the time that makes them so.
// That click may be a gateway's hundredth, or show that a sweep was a crowd's. Remembering these few spares counting
// every visitor of the last minutes in each round.
type watched map[uint64]span

func (w watched) add(visitor uint64, s span) {
	if known, ok := w[visitor]; ok {
		if known.from.Before(s.from) {
			s.from = known.from
		}
		if known.to.After(s.to) {
			s.to = known.to
		}
	}
	w[visitor] = s
}

// addBursts takes one visitor's visits, in order of time.
func (w watched) addBursts(visits []visit) {
	for i := burstClicks - 1; i < len(visits); i++ {
		if first, last := &visits[i-burstClicks+1], &visits[i]; last.since(first) <= burstLength {
			w.add(last.Visitor, span{time.UnixMilli(first.Millis), time.UnixMilli(last.Millis)})
		}
	}
}

// near returns the visitors whom a click in a span may concern.
func (w watched) near(s span) (visitors []uint64) {
	from, to := s.from.Add(-gatewayWindow), s.to.Add(gatewayWindow)
	for visitor, known := range w {
		if !known.to.Before(from) && !known.from.After(to) {
			visitors = append(visitors, visitor)
		}
	}
	return visitors
}
