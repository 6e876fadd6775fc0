package certs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/mholt/acmez/v3/acme"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	ordersAtOnce = 4
	orderTime    = 2 * time.Minute
	maxProblem   = 1000
)

// errUnfinished is stored before an order begins, so that a process that dies during each one still keeps to the limits.
var errUnfinished = errors.New("an order has begun and not ended")

// Wanted is a host that should have a certificate.
type Wanted struct {
	Host string
	// DNSProblem is what seems to be wrong with its DNS. It does not stop an order, since the authority may see
	// another DNS than this machine does.
	DNSProblem string
	// HopeAt is as in NextOrder.
	HopeAt time.Time
	// Vital is for the install's own hosts, which are the operator's to mend.
	Vital bool
}

// Keeper orders and renews certificates. One keeper at a time may look after a host.
type Keeper struct {
	authority *Authority
	log       *slog.Logger
	// started is a reason for hope, since whoever mends a firewall or a setting tends to restart.
	started time.Time
	// Let's Encrypt takes 300 orders of an account at once, and one more every 36 seconds. Hosts that are unlikely to
	// succeed have a small share of their own, so that any number of them keeps no other waiting.
	likely, unlikely *rate.Limiter
}

// NewKeeper returns a keeper.
func NewKeeper(authority *Authority, log *slog.Logger) *Keeper {
	return &Keeper{
		authority: authority, log: log, started: time.Now(),
		likely: rate.NewLimiter(rate.Every(time.Minute), 200), unlikely: rate.NewLimiter(rate.Every(3*time.Minute), 50),
	}
}

// Orderable reports whether a host is a name that an authority could reach.
func Orderable(host string) bool {
	_, err := netip.ParseAddr(host)
	return err != nil && host != "localhost" && !strings.HasSuffix(host, ".invalid")
}

// Keep makes the few orders that are most pressing. An order that fails is recorded with its host. It is an error here
// only for a vital host, and then until an order works, so that a failing renewal reaches whoever watches the jobs.
func (k *Keeper) Keep(ctx context.Context, wanted []Wanted, now time.Time) error {
	all, err := k.authority.Store.Certificates(ctx)
	if err != nil {
		return err
	}
	stored := make(map[string]Stored, len(all))
	for _, s := range all {
		if s.Directory != k.authority.Directory {
			s.RenewAt = time.Time{}
		}
		stored[s.Host] = s
	}
	due := slices.DeleteFunc(slices.Clone(wanted), func(w Wanted) bool {
		return !Orderable(w.Host) || stored[w.Host].NextOrder(later(w.HopeAt, k.started)).After(now)
	})
	slices.SortStableFunc(due, func(a, b Wanted) int { return cmp.Compare(stored[a.Host].Failures, stored[b.Host].Failures) })

	var orders errgroup.Group
	begun := 0
	for _, w := range due {
		s, share := stored[w.Host], k.likely
		if w.DNSProblem != "" && (s.ExpiresAt.IsZero() || s.Failures > 0) {
			share = k.unlikely
		}
		if begun < ordersAtOnce && share.AllowN(now, 1) {
			begun++
			s.Host = w.Host
			orders.Go(func() error { return k.order(ctx, s, w) })
		}
	}
	err = orders.Wait()
	for _, w := range wanted {
		if problem := stored[w.Host].Problem; w.Vital && problem != "" {
			err = errors.Join(err, fmt.Errorf("%s: %s", w.Host, problem))
		}
	}
	return err
}

func (k *Keeper) order(ctx context.Context, s Stored, w Wanted) error {
	store, began := k.authority.Store, time.Now()
	underWay := s.failed(began, began, errUnfinished)
	underWay.Problem = s.Problem
	if err := store.SaveOrder(ctx, underWay); err != nil {
		return err
	}
	ordering, cancel := context.WithTimeout(ctx, orderTime)
	defer cancel()
	pair, leaf, err := k.authority.order(ordering, s.Host, cmp.Or(s.Method, acme.ChallengeTypeHTTP01))
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		s = s.failed(began, time.Now(), err)
		s.Problem = strings.ToValidUTF8(s.Problem[:min(len(s.Problem), maxProblem)], "")
		k.log.Warn("cannot get a certificate yet, and will try again", "host", s.Host, "dns", cmp.Or(w.DNSProblem, "seems right"),
			"problem", s.Problem, "next_try", s.NextOrder(time.Time{}))
		return store.SaveOrder(ctx, s)
	}
	s = Stored{
		Host: s.Host, Directory: k.authority.Directory, Issuer: issuerOf(leaf), RenewAt: renewal(time.Now(), leaf.NotAfter), ExpiresAt: leaf.NotAfter,
		TriedAt: began, RestedAt: s.RestedAt, Method: s.Method,
	}
	// A host gets few certificates a week, so this one is saved even if the process is stopping or the store stumbles.
	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*storeTime)
	defer cancel()
	if err := retry.Until(saving, k.log, "the link store", func() error { return store.SaveCertificate(saving, s, pair) }); err != nil {
		return err
	}
	k.log.Info("got a certificate", "host", s.Host, "expires", s.ExpiresAt)
	return nil
}
