// Package verdict changes whether a stored click counts as a person's or a bot's: by its visitor's behaviour, because it
// converted, or because a member marked it.
package verdict

import (
	"encoding/json"
	"fmt"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
)

// ReasonMarked is the reason of a click that is a bot's only because a member says so.
const ReasonMarked = "marked"

// scannerName is the name of a bot that only its behaviour gave away.
const scannerName = "Link scanner"

// record is all that bears on a click's verdict. The verdict follows from it alone, so any part can be taken back, in
// any order. It is stored as the click's Revision, so the names in its JSON never change.
type record struct {
	// Bot and Reason are the verdict with which the click was stored.
	Bot    string `json:"bot,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Exported holds the later signs with which it was stored. Only a row of our own export has any.
	Exported sign.Set `json:"exported,omitempty"`
	// Found holds the signs that the rules have found since.
	Found sign.Set `json:"found,omitempty"`
	// Marks holds the ids of the marks that cover the click, oldest first. That of a mark as people is negated.
	Marks []int64 `json:"marks,omitempty"`
}

func recordOf(c *clickstore.Click) (record, error) {
	if c.Revision == "" {
		return record{Bot: c.Bot, Reason: c.BotReason, Exported: c.Signs & sign.Later}, nil
	}
	var r record
	if err := json.Unmarshal([]byte(c.Revision), &r); err != nil {
		return r, fmt.Errorf("read the revision of click %d: %w", c.ID, err)
	}
	return r, nil
}

// openToBehaviour reports whether behaviour may make the click a bot's. An exported click has been judged already, on
// evidence that its file may hold only a part of.
func (r record) openToBehaviour(signs sign.Set) bool {
	return r.Bot == "" && r.Exported == 0 && !signs.Has(sign.Confirmed)
}

// convert notes that the click has a conversion, if that changes what the rules say. A purchase from the team's own
// network is a test, and stays own traffic.
func (r *record) convert() {
	isBot := r.Bot != "" || r.Found.Has(sign.Behaviour)
	if isBot && r.Reason != sign.ReasonOwnTraffic && !r.Exported.Has(sign.Marked) {
		r.Found |= sign.Converted
	}
}

// decide gives a click the verdict and the signs that the record adds up to.
func (r record) decide(c *clickstore.Click) {
	c.Bot, c.BotReason, c.Signs, c.Revision = r.Bot, r.Reason, c.Signs&^sign.Later|r.Exported|r.Found, ""
	switch {
	case r.Found.Has(sign.Converted):
		c.Bot, c.BotReason = "", ""
	case r.Found.Has(sign.Behaviour):
		c.Bot, c.BotReason = scannerName, sign.ReasonScanner
	}
	if len(r.Marks) > 0 {
		c.Signs &^= sign.Marked
		if r.Marks[len(r.Marks)-1] < 0 {
			c.Bot, c.BotReason, c.Signs = "", "", c.Signs|sign.MarkedPerson
		} else if c.Signs |= sign.MarkedBot; c.Bot == "" {
			c.Bot, c.BotReason = useragent.Unnamed, ReasonMarked
		}
	}
	if r.Found != 0 || len(r.Marks) > 0 {
		text, _ := json.Marshal(r) // It holds only texts and numbers.
		c.Revision = string(text)
	}
}
