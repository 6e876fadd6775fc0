package clickstore

import (
	"time"

	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// Click is an enriched click as the click store keeps it. Workspace, Link, Time and ID identify it. Text is valid
// UTF-8, and empty where the value is unknown.
type Click struct {
	ID uint64
	// Time is in UTC, to the millisecond.
	Time      time.Time
	Workspace int64
	Link      int64
	Domain    int64
	// Visitor is a hash that is steady for one workspace and UTC day. A click with 0 adds no visitor.
	Visitor uint64
	// Imported is true for a click that came from a file.
	Imported bool
	// Signs is what was noticed about the click, whatever the verdict. It is empty for one stored before signs were kept.
	Signs sign.Set

	Destination string
	Rule        string
	Variant     string
	Trigger     string

	Country  string
	Region   string
	City     string
	Network  string
	Language string

	Device  string
	OS      string
	Browser string
	App     string

	Referrer    string
	Channel     string
	UTMSource   string
	UTMMedium   string
	UTMCampaign string
	UTMTerm     string
	UTMContent  string

	// Bot and BotReason are both set for a bot, and both empty for a person.
	Bot       string
	BotReason string
	// Revision says what the verdict was changed from and why, in the words of package verdict. It is empty for a click
	// whose verdict stands as it was first stored.
	Revision string
}

// Conversion is something that a click led to. It is reported at its click's time, under its click's dimensions.
type Conversion struct {
	// ID is unique in the workspace. A conversion with an ID that is already stored is a retry.
	ID        uint64
	Workspace int64
	// Link, ClickTime and ClickID name the click, which may reach the store later than the conversion.
	Link      int64
	ClickTime time.Time
	ClickID   uint64

	Time       time.Time
	Name       string
	ExternalID string
	// Amount is in ten-thousandths of Currency. Currency is empty when there is no amount.
	Amount   int64
	Currency string
}
