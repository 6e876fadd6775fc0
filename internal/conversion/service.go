package conversion

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/retention"
)

// Scale is how many stored units make one of a currency.
const Scale = 10_000

// maxAmount leaves room to add up 90,000 of the greatest amount in 64 bits.
const maxAmount = 1e10

// Service records conversions.
type Service struct {
	Signer  Signer
	Links   *link.Service
	Clicks  *clickstore.Store
	Horizon func(ctx context.Context, now time.Time) (retention.Horizon, error)
	Now     func() time.Time
}

// Request reports a conversion.
type Request struct {
	ClickID string
	Name    string
	// ExternalID, with the name, makes a repeat of the request harmless.
	ExternalID string
	Amount     *float64
	Currency   string
}

// Record stores a conversion and reports true, or returns the one that an earlier request with the same name and
// external id stored.
func (s *Service) Record(ctx context.Context, actor account.Actor, r Request) (clickstore.Conversion, bool, error) {
	if err := actor.Require(account.Editors); err != nil {
		return clickstore.Conversion{}, false, err
	}
	c, err := s.check(ctx, actor, r)
	if err != nil {
		return c, false, err
	}
	stored, err := s.Clicks.Conversion(ctx, c.Workspace, c.ID)
	switch {
	case fault.KindOf(err) == fault.NotFound:
		return c, true, s.Clicks.AddConversions(ctx, []clickstore.Conversion{c})
	case err == nil && (stored.Link != c.Link || stored.ClickID != c.ClickID || stored.Amount != c.Amount || stored.Currency != c.Currency):
		err = fault.New(fault.Conflict, "external_id_taken", "A conversion with this name and external id is already stored, with another click or amount.")
	}
	return stored, false, err
}

func (s *Service) check(ctx context.Context, actor account.Actor, r Request) (clickstore.Conversion, error) {
	c := clickstore.Conversion{
		ID: rand.Uint64(), Workspace: actor.Workspace, Time: s.Now().UTC().Truncate(time.Millisecond),
		Name: strings.TrimSpace(r.Name), ExternalID: r.ExternalID,
	}
	if c.Name == "" || strings.ContainsRune(c.Name, 0) {
		return c, fault.BadField("name", "The conversion needs a name, such as signup or purchase.")
	}
	if c.ExternalID != "" {
		sum := sha256.Sum256([]byte(c.Name + "\x00" + c.ExternalID))
		c.ID = binary.BigEndian.Uint64(sum[:])
	}
	var err error
	if c.Amount, c.Currency, err = money(r.Amount, r.Currency); err != nil {
		return c, err
	}

	clicked, err := s.Signer.verify(actor.Workspace, r.ClickID)
	if err != nil {
		return c, err
	}
	c.Link, c.ClickTime, c.ClickID = clicked.Link, clicked.Time, clicked.ID
	if _, err := s.Links.Get(ctx, actor, c.Link); err != nil {
		return c, err
	}
	horizon, err := s.Horizon(ctx, c.Time)
	if err == nil && horizon.Expired(c.ClickTime) {
		err = fault.BadField("click_id", "The click is from %s, which is past this instance's retention.", c.ClickTime.Format(time.DateOnly))
	}
	return c, err
}

func money(amount *float64, code string) (int64, string, error) {
	if amount == nil {
		if code != "" {
			return 0, "", fault.BadField("amount", "A currency needs an amount.")
		}
		return 0, "", nil
	}
	if *amount < 0 || *amount > maxAmount {
		return 0, "", fault.BadField("amount", "The amount must be from 0 to %.0f.", maxAmount)
	}
	code = strings.ToUpper(code)
	if len(code) != 3 || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return 0, "", fault.BadField("currency", "An amount needs a currency code of three letters, such as EUR.")
	}
	return int64(math.Round(*amount * Scale)), code, nil
}
