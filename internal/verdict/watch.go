package verdict

// A burst is burstClicks of one visitor within burstLength. Every sweep holds one. So does every gateway, since its
// clicks cannot all be further apart and still fit into its window.
const (
	burstClicks = doubtedSweepLinks
	burstLength = gatewayWindow / ((gatewayLinks - 1) / (burstClicks - 1))
)

// watched holds the visitors of a day for whom even a lone click can change a verdict, with the time that makes them so.
// That click may be a gateway's hundredth, or show that a sweep was a crowd's. Remembering these few spares counting
// every visitor of the last minutes in each round.
type watched map[uint64]bursts

// bursts holds the times, in milliseconds, of the first and the last click of a visitor's bursts.
type bursts struct{ first, last int64 }

// addBursts takes one visitor's visits, in order of time.
func (w watched) addBursts(visits []visit) {
	for i := burstClicks - 1; i < len(visits); i++ {
		first, last := &visits[i-burstClicks+1], &visits[i]
		if last.since(first) > burstLength {
			continue
		}
		all := bursts{first.Millis, last.Millis}
		if known, ok := w[last.Visitor]; ok {
			all = bursts{min(all.first, known.first), max(all.last, known.last)}
		}
		w[last.Visitor] = all
	}
}

// near returns the visitors whom a click in a span may concern.
func (w watched) near(s span) (visitors []uint64) {
	from, to := s.from.Add(-gatewayWindow).UnixMilli(), s.to.Add(gatewayWindow).UnixMilli()
	for visitor, known := range w {
		if known.last >= from && known.first <= to {
			visitors = append(visitors, visitor)
		}
	}
	return visitors
}
