package stats

import (
	"context"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Bucket is one step of a series.
type Bucket struct {
	// Time is the bucket's start in the request's zone, even where the range covers only a part of the bucket.
	Time time.Time
	clickstore.Counts
	// Compared is the bucket's counterpart. It is nil without a comparison, and where there is nothing to compare yet.
	Compared *Bucket
}

// Series counts a request's clicks in every bucket of its range.
func (s *Service) Series(ctx context.Context, req Request, interval Interval) ([]Bucket, error) {
	return answer(ctx, s, req, func(ctx context.Context, v *view) ([]Bucket, error) { return s.series(ctx, v, interval) })
}

func (s *Service) series(ctx context.Context, v *view, interval Interval) ([]Bucket, error) {
	edges, err := v.period.edges(interval)
	if err != nil {
		return nil, err
	}
	counts, err := s.clicks.Series(ctx, v.query, edges)
	if err != nil {
		return nil, err
	}
	buckets := make([]Bucket, len(counts))
	for i := range buckets {
		buckets[i] = Bucket{Time: edges[i], Counts: counts[i]}
	}
	buckets[0].Time, _ = interval.bucket(edges[0], v.period.Zone)
	if v.compared == nil || !v.compared.From.Before(v.compared.To) {
		return buckets, nil
	}
	return buckets, s.compareSeries(ctx, v, edges, buckets)
}

// compareSeries gives each bucket its counterpart. A bucket has none if the clocks skipped it in the compared period.
func (s *Service) compareSeries(ctx context.Context, v *view, edges []time.Time, buckets []Bucket) error {
	shifted := v.comparedEdges(edges)
	counts, err := s.clicks.Series(ctx, *v.compared, slices.CompactFunc(slices.Clone(shifted), time.Time.Equal))
	if err != nil {
		return err
	}
	for i := range buckets {
		if shifted[i].Before(shifted[i+1]) {
			buckets[i].Compared, counts = &Bucket{Time: v.shift(buckets[i].Time), Counts: counts[0]}, counts[1:]
		}
	}
	return nil
}

// comparedEdges moves edges into the compared period. They never descend, but neighbours may be equal.
func (v *view) comparedEdges(edges []time.Time) []time.Time {
	shifted := make([]time.Time, len(edges))
	last := v.compared.From
	for i, edge := range edges {
		if moved := v.shift(edge); moved.After(last) {
			last = moved
		}
		if last.After(v.compared.To) || i == len(edges)-1 {
			last = v.compared.To
		}
		shifted[i] = last
	}
	return shifted
}

// Heatmap counts clicks by weekday, Monday first, and by hour on the clocks of the request's zone.
type Heatmap [7][24]int64

// Heatmap counts a request's clicks by weekday and hour.
func (s *Service) Heatmap(ctx context.Context, req Request) (Heatmap, error) {
	return answer(ctx, s, req, s.heatmap)
}

func (s *Service) heatmap(ctx context.Context, v *view) (heat Heatmap, err error) {
	// A long range is read in parts, to keep each below the limit on buckets.
	const part = maxBuckets / 2 * time.Hour
	for p, q := v.period, v.query; p.From.Before(v.period.To); p.From = p.To {
		if p.To = p.From.Add(part); p.To.After(v.period.To) {
			p.To = v.period.To
		}
		edges, err := p.edges(Hour)
		if err != nil {
			return heat, err
		}
		q.From, q.To = p.From.UTC(), p.To.UTC()
		clicks, err := s.clicks.Volume(ctx, q, edges)
		if err != nil {
			return heat, err
		}
		for i, n := range clicks {
			heat[(edges[i].Weekday()+6)%7][edges[i].Hour()] += n
		}
	}
	return heat, nil
}

// Sparklines are the clicks of several links over the same buckets.
type Sparklines struct {
	Times []time.Time
	Links []Sparkline
}

// Sparkline is the clicks of one link in each bucket.
type Sparkline struct {
	Link   int64
	Clicks []int64
}

// maxSparklineBuckets is a year of days. More would not show on a line the size of a word.
const maxSparklineBuckets = 400

// Sparklines counts the clicks of each link that the request's filter on links names, in the filter's order.
func (s *Service) Sparklines(ctx context.Context, req Request, interval Interval) (Sparklines, error) {
	if err := req.Actor.Require(account.Members); err != nil {
		return Sparklines{}, err
	}
	return answer(ctx, s, req, func(ctx context.Context, v *view) (Sparklines, error) {
		ids, err := s.namedLinks(ctx, req)
		if err != nil {
			return Sparklines{}, err
		}
		if len(ids) == 0 {
			return Sparklines{}, fault.BadField("link", "Name the links with link=ID, up to %d times.", MaxFilterValues)
		}
		edges, err := v.period.edges(interval)
		if err != nil {
			return Sparklines{}, err
		}
		lines := Sparklines{Times: edges[:len(edges)-1]}
		if len(lines.Times) > maxSparklineBuckets {
			return lines, fault.BadField("interval", "A sparkline has at most %d buckets. Choose a shorter range or a longer interval.", maxSparklineBuckets)
		}
		clicks, err := s.clicks.VolumeByLink(ctx, v.query, edges)
		for _, id := range ids {
			line := Sparkline{Link: id, Clicks: make([]int64, len(lines.Times))}
			copy(line.Clicks, clicks[id])
			lines.Links = append(lines.Links, line)
		}
		return lines, err
	})
}
