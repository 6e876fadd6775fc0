package conversion

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/password"
	"github.com/hoptrail/hoptrail/internal/retention"
	"github.com/hoptrail/hoptrail/pkg/click"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

const day = 24 * time.Hour

var editor = account.Actor{Workspace: 1, Role: account.Editor, Key: 1}

// shop is an install with two API processes.
type shop struct {
	*testing.T
	stores
	services [2]*Service
	// open returns another empty install of the same size.
	open func(*testing.T) [2]stores
}

func eachSize(t *testing.T, test func(*shop)) {
	t.Parallel()
	for name, open := range sizes {
		t.Run(name, func(t *testing.T) { test(newShop(t, open)) })
	}
}

func newShop(t *testing.T, open func(*testing.T) [2]stores) *shop {
	s := &shop{T: t, open: open}
	codes, err := shortcode.New(shortcode.Config{Strategy: shortcode.Scrambled, Alphabet: "base62", Length: 4})
	must(t, err)
	for i, process := range open(t) {
		links, err := link.NewService(process.links, link.Options{
			Base: link.Origin{Scheme: "https", Host: "hop.example"}, Codes: codes, Hasher: password.NewHasher(), Now: time.Now,
		})
		must(t, err)
		s.stores = process
		s.services[i] = &Service{Links: links, Now: time.Now, Ledger: Ledger{process.links, process.clicks.Hiding(process.links.Unerased)}}
	}
	return s
}

func (s *shop) equal(what string, got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// click stores a click of some age on a new link.
func (s *shop) click(slug string, age time.Duration) *click.Event {
	l := &link.Link{Workspace: 1, Domain: 1, Slug: slug}
	must(s.T, s.links.InsertLinks(s.Context(), []*link.Link{l}, nil, link.Entry{Action: link.Created}))
	e := &click.Event{Workspace: 1, Link: l.ID, ID: math.MaxUint64, Time: time.Now().Add(-age).UTC().Truncate(time.Millisecond)}
	must(s.T, s.clicks.Insert(s.Context(), []clickstore.Click{{Workspace: 1, Link: e.Link, ID: e.ID, Time: e.Time}}))
	return e
}

func sale(e *click.Event, order string, euros float64) Request {
	return Request{ClickID: Signer{}.Sign(e), Name: "sale", ExternalID: order, Amount: &euros, Currency: "EUR"}
}

// report returns the status that the API gives to a request.
func (s *shop) report(process int, r Request) int {
	_, created, err := s.services[process].Record(s.Context(), editor, r)
	switch {
	case fault.KindOf(err) == fault.Conflict:
		return 409
	case err != nil:
		s.Error(err)
		return 500
	case created:
		return 201
	}
	return 200
}

func (s *shop) euros() int64 {
	s.Helper()
	totals, err := s.services[0].Ledger.Clicks.Totals(s.Context(), clickstore.Query{Workspace: 1, From: time.Unix(0, 0), To: time.Now().Add(day)})
	must(s.T, err)
	return totals.Revenue["EUR"] / Scale
}

// catchUp runs the job, and returns how many conversions it leaves for later.
func (s *shop) catchUp() (waiting int) {
	s.Helper()
	must(s.T, s.services[1].Ledger.Job().Run(s.Context(), time.Now()))
	must(s.T, s.links.EachUncopied(s.Context(), func(some []record.Entry) error {
		waiting += len(some)
		return nil
	}))
	return waiting
}

// storeBeforeTheLedger stores a conversion as earlier versions did: in the click store alone.
func (s *shop) storeBeforeTheLedger(r Request) {
	c, err := s.services[0].check(editor, r)
	must(s.T, errors.Join(err, s.clicks.AddConversions(s.Context(), []clickstore.Conversion{c.Conversion})))
}

// dieBetweenTheStores does what a process has done that is killed once the link store has committed.
func (s *shop) dieBetweenTheStores(r Request) {
	c, err := s.services[0].check(editor, r)
	must(s.T, err)
	_, entered, err := s.links.EnterConversion(s.Context(), c, retention.Horizon{})
	must(s.T, err)
	s.equal("entered", entered, true)
}

func TestOfRequestsThatRaceForAnExternalIDOneWins(t *testing.T) {
	eachSize(t, func(s *shop) {
		// With two links, no lock on a link can be what decides.
		clicks := [2]*click.Event{s.click("a", time.Hour), s.click("b", time.Hour)}
		var want int64
		for order := range 5 {
			// Each of three sales is reported twice, through different processes.
			statuses := make([]int, 6)
			var racers sync.WaitGroup
			for i := range statuses {
				racers.Go(func() { statuses[i] = s.report(i%2, sale(clicks[i/2%2], fmt.Sprint(order), float64(1+i/2))) })
			}
			racers.Wait()
			s.equal("statuses", slices.Sorted(slices.Values(statuses)), []int{200, 201, 409, 409, 409, 409})
			want += int64(1 + slices.Index(statuses, 201)/2)
		}
		s.equal("euros", s.euros(), want)
		s.equal("waiting", s.catchUp(), 0)
		s.equal("euros after the job", s.euros(), want)
	})
}

func TestNothingIsLostWhenAProcessDiesBetweenTheStores(t *testing.T) {
	eachSize(t, func(s *shop) {
		e := s.click("a", time.Hour)
		const order = "订单 😀\x00'"
		s.dieBetweenTheStores(sale(e, order, 30))
		s.dieBetweenTheStores(sale(e, "", 4))
		s.equal("the retry and another amount", []int{s.report(1, sale(e, order, 30)), s.report(1, sale(e, order, 31))}, []int{200, 409})
		s.equal("waiting", s.catchUp(), 0)
		s.equal("euros", s.euros(), int64(34))
		must(s.T, s.clicks.EachConversion(s.Context(), 1, func(c *clickstore.Conversion) error {
			s.equal("the external id", c.ExternalID, map[int64]string{30 * Scale: order}[c.Amount])
			return nil
		}))
	})
}

func TestTheJobCopiesMoreThanOnePage(t *testing.T) {
	s := newShop(t, sizes["one machine"])
	e := s.click("a", time.Hour)
	for range 502 {
		s.dieBetweenTheStores(sale(e, "", 1))
	}
	s.equal("waiting", s.catchUp(), 0)
	s.equal("euros", s.euros(), int64(502))
}

func TestAConversionFromBeforeTheLedgerKeepsItsExternalID(t *testing.T) {
	eachSize(t, func(s *shop) {
		e := s.click("a", time.Hour)
		s.storeBeforeTheLedger(sale(e, "1", 30))
		s.equal("statuses", []int{s.report(0, sale(e, "1", 30)), s.report(1, sale(e, "1", 31))}, []int{200, 409})
		s.equal("euros", s.euros(), int64(30))

		// An older process that still runs does not ask the ledger.
		s.dieBetweenTheStores(sale(e, "2", 5))
		s.storeBeforeTheLedger(sale(e, "2", 6))
		if err := s.services[0].Ledger.Job().Run(s.Context(), time.Now()); err == nil || !strings.Contains(err.Error(), `external id "2"`) {
			s.Errorf("a conversion that cannot be counted gives %v", err)
		}
	})
}

func TestAPurgeOrRetentionFreesAnExternalIDBeforeUpkeepHasErased(t *testing.T) {
	eachSize(t, func(s *shop) {
		ctx := s.Context()
		purged, expired, fresh := s.click("purged", time.Hour), s.click("expired", 40*day), s.click("fresh", time.Hour)
		for _, r := range []Request{sale(purged, "1", 1000), sale(expired, "2", 2000), sale(expired, "never reused", 4000)} {
			s.equal("the first sale", s.report(0, r), 201)
		}
		s.storeBeforeTheLedger(sale(purged, "3", 8000))
		s.storeBeforeTheLedger(sale(expired, "4", 16000))
		_, err := s.links.PurgeLinks(ctx, 1, []int64{purged.Link}, time.Now())
		must(s.T, errors.Join(err, s.links.SetRetentionDays(ctx, 30)))

		for _, want := range []int{201, 200} {
			for order := range 4 {
				s.equal(fmt.Sprint("order ", order+1), s.report(order%2, sale(fresh, fmt.Sprint(order+1), 1)), want)
			}
		}
		s.equal("waiting for the old ones to be erased", s.catchUp(), 4)
		must(s.T, errors.Join(s.clicks.EraseLinks(ctx, []int64{purged.Link}), s.clicks.EraseBefore(ctx, time.Now().Add(-30*day))))
		s.equal("waiting", s.catchUp(), 0)
		s.equal("euros", s.euros(), int64(4))

		gone, err := s.services[0].check(editor, sale(expired, "never reused", 0))
		must(s.T, err)
		_, err = s.links.Conversion(ctx, 1, gone.ID)
		s.equal("an expired conversion in the ledger", fault.KindOf(err), fault.NotFound)
		gone.Link = purged.Link
		_, _, err = s.links.EnterConversion(ctx, gone, retention.Horizon{})
		s.equal("a request that a purge overtook", fault.KindOf(err), fault.NotFound)
	})
}

func TestARestoredLedgerAgreesWithTheRestoredClickStore(t *testing.T) {
	eachSize(t, func(s *shop) {
		ctx, e := s.Context(), s.click("a", time.Hour)
		s.equal("the sale", s.report(0, sale(e, "copied", 1)), 201)
		s.catchUp()
		s.storeBeforeTheLedger(sale(e, "old", 2))
		s.dieBetweenTheStores(sale(e, "not yet copied", 4))
		var archive bytes.Buffer
		late := lateSnapshot{s.links, func() {
			time.Sleep(2 * time.Millisecond) // Times are kept to the millisecond.
			s.equal("the sale after the backup began", s.report(0, sale(e, "late", 8)), 201)
			c, err := s.services[0].check(editor, sale(e, "late", 8))
			must(s.T, errors.Join(err, s.links.MarkCopied(ctx, []record.Entry{c})))
		}}
		must(s.T, backup.Source{Links: late, Clicks: s.clicks}.Write(ctx, &archive))

		restored := newShop(s.T, s.open)
		summary, err := backup.Verify(ctx, bytes.NewReader(archive.Bytes()))
		must(s.T, err)
		must(s.T, backup.Target{Links: restored.links, Clicks: restored.clicks}.Restore(ctx, &archive, summary))
		s.equal("waiting", restored.catchUp(), 0)
		s.equal("euros", restored.euros(), int64(1+2+4))
		for order, euros := range map[string]float64{"copied": 1, "old": 2, "not yet copied": 4} {
			s.equal(order, []int{restored.report(0, sale(e, order, euros)), restored.report(1, sale(e, order, 99))}, []int{200, 409})
		}
		s.equal("the sale that the backup lacks", restored.report(0, sale(e, "late", 8)), 201)
		s.equal("euros with it", restored.euros(), int64(15))
	})
}

// lateSnapshot lets something happen between the start of a backup and its snapshot of the link store.
type lateSnapshot struct {
	backup.LinkSource
	meanwhile func()
}

func (l lateSnapshot) Snapshot(ctx context.Context, now time.Time, w backup.TableWriter) error {
	l.meanwhile()
	return l.LinkSource.Snapshot(ctx, now, w)
}
