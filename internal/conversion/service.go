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
)

// Scale is how many stored units make one of a currency.
const Scale = 10_000

// maxAmount leaves room to add up 90,000 of the greatest amount in 64 bits.
const maxAmount = 1e10

// Service records conversions.
type Service struct {
	Signer Signer
	Links  *link.Service
	Ledger Ledger
	Now    func() time.Time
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
	horizon, err := s.Ledger.Store.Horizon(ctx, c.Time)
	if err != nil {
		return c, false, err
	}
	if horizon.Expired(c.ClickTime) {
		return c, false, fault.BadField("click_id", "The click is from %s, which is past this instance's retention.", c.ClickTime.Format(time.DateOnly))
	}
	kept, entered, err := s.Ledger.enter(ctx, c, horizon)
	if err == nil && !agree(kept, c) {
		err = fault.New(fault.Conflict, "external_id_taken", "A conversion with this name and external id is already stored, with another click or amount.")
	}
	return kept, entered, err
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
	_, err = s.Links.Get(ctx, actor, c.Link)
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
