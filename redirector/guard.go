package redirector

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"math"
	"net/netip"
	"strconv"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/time/rate"

	"github.com/hoptrail/hoptrail/internal/password"
	"github.com/hoptrail/hoptrail/internal/throttle"
	"github.com/hoptrail/hoptrail/redirector/internal/page"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
)

// Only wrong guesses count against these rates.
var (
	visitorGuesses = throttle.Rate{Burst: 10, Every: 30 * time.Second}
	linkGuesses    = throttle.Rate{Burst: 100, Every: time.Second}
)

// A hash takes some 30 ms, so these keep guessing to about a sixth of one core, whoever guesses at whatever link.
const (
	hashEvery = 200 * time.Millisecond
	hashBurst = 30
)

// guesser is whose guesses are counted: those from one network at a link, or with no network, all guesses at the link.
type guesser struct {
	link    int64
	network netip.Prefix
}

// guard checks the passwords of links.
type guard struct {
	hasher  *password.Hasher
	guesses *throttle.Limiter[guesser]
	hashes  *rate.Limiter
	brands  *brands
}

func newGuard(brands *brands) *guard {
	return &guard{hasher: password.NewHasher(), guesses: throttle.New[guesser](), hashes: rate.NewLimiter(rate.Every(hashEvery), hashBurst), brands: brands}
}

// unlock reports whether the posted password is right, and answers the visit if it is not.
func (g *guard) unlock(v *visit) bool {
	c := v.request
	v.confirm() // A wrong guess is never recorded.
	right, wait := g.try(v.entry.Special, v.event.IP, string(c.PostArgs().Peek("password")))
	switch {
	case wait > 0:
		c.Response.Header.Set(fasthttp.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(wait.Seconds()))))
		g.brands.show(c, v.entry.Workspace, page.Page{Kind: page.TooManyGuesses, Referrer: v.event.Referrer})
	case !right:
		g.brands.show(c, v.entry.Workspace, page.Page{Kind: page.WrongPassword, Referrer: v.event.Referrer})
	}
	return right
}

// try judges a guess, or says how long the visitor must wait to have one judged.
func (g *guard) try(l *resolve.Special, from netip.Addr, guess string) (right bool, wait time.Duration) {
	now := time.Now()
	wait, refundVisitor := g.guesses.Take(guesser{l.ID, throttle.Network(from)}, visitorGuesses, now)
	if wait > 0 {
		return false, wait
	}
	wait, refundLink := g.guesses.Take(guesser{link: l.ID}, linkGuesses, now)
	if wait == 0 {
		right, wait = g.matches(l, guess)
	}
	if right || wait > 0 {
		refundVisitor()
		refundLink()
	}
	return right, wait
}

// matches checks a guess against the slow hash until someone gives the right password, and from then on against a quick
// digest kept in memory. So a popular link is fast, and its visitors do not queue behind guesses at other links.
func (g *guard) matches(l *resolve.Special, guess string) (right bool, wait time.Duration) {
	digest := sha256.Sum256([]byte(l.PasswordHash + guess))
	if known := l.Password.Load(); known != nil {
		return subtle.ConstantTimeCompare(known[:], digest[:]) == 1, 0
	}
	ctx, cancel := context.WithTimeout(context.Background(), resolve.Patience)
	defer cancel()
	if g.hashes.Wait(ctx) != nil {
		return false, resolve.Patience
	}
	right, err := g.hasher.Matches(context.Background(), guess, l.PasswordHash)
	if err != nil {
		return false, resolve.Patience
	}
	if right {
		l.Password.Store(&digest)
	}
	return right, 0
}
