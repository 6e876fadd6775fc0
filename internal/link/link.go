// Package link holds short links and the rules for making, changing and following them.
package link

import "time"

// Link is a slug on a domain, and where it leads.
type Link struct {
	ID        int64
	Workspace int64
	Domain    int64
	Slug      string
	// Custom is true when someone chose the slug.
	Custom bool
	// ExternalID is the link's id in the workspace's own system, or empty. No two links of a workspace share one.
	ExternalID string
	Settings

	// CreatedBy is an account.Actor's ID. It is empty for a link that a command or an earlier release made.
	CreatedBy string
	CreatedAt time.Time
	UpdatedAt time.Time
	// DeletedAt is set while the link is in the bin.
	DeletedAt time.Time
	// TakenDown is set by the instance's admin. Such a link answers as an unknown one.
	TakenDown bool
	// Breakage is set by the checks of destinations.
	Breakage Breakage

	// Clicks counts people over the link's life, with the opening balance.
	Clicks int64
	// OpeningClicks is the total that an import brought along.
	OpeningClicks int64
	// UsedClicks counts against MaxClicks. It is kept up only while the link has a limit.
	UsedClicks int64
	// CountingSince is when the link got its limit, until all the clicks from before then are in UsedClicks.
	CountingSince time.Time
	// EarlierClicks is how many of those are in UsedClicks so far.
	EarlierClicks int64
	// FormerDomain is the unregistered host that an imported link was on.
	FormerDomain string
	// Sample marks a link made by the demo command.
	Sample bool
	// RequestHash identifies the request that made the link, so that a repeat of it gets this link and not a second one.
	// It is nil when a repeat should make a new link.
	RequestHash []byte
}

// Shelf is the list that a link appears in.
type Shelf int

// The shelves. An archived link still redirects.
const (
	Active Shelf = iota
	Archive
	Bin
)

// Shelf returns the list that the link appears in.
func (l *Link) Shelf() Shelf {
	switch {
	case !l.DeletedAt.IsZero():
		return Bin
	case l.Archived:
		return Archive
	default:
		return Active
	}
}

// Address returns the link's domain and slug.
func (l *Link) Address() Address { return Address{Domain: l.Domain, Slug: l.Slug} }

// Settings are the parts of a link that an editor chooses. A zero time or limit means none.
type Settings struct {
	URL      string
	Title    string
	Tags     []string
	Archived bool
	// Folder is 0 for none.
	Folder int64

	StartsAt  time.Time
	ExpiresAt time.Time
	// ExpiredURL is where visitors go once the link has expired or is used up.
	ExpiredURL   string
	MaxClicks    int64
	PasswordHash string

	ForwardQuery   bool
	RedirectStatus int
	// PassClickID adds a signed click id to the destination, for reporting conversions.
	PassClickID bool
	Rules       []Rule
	Variants    []Variant

	Extras
}

// Rule sends the visitors who meet all of its conditions to its URL. A list is met by any of its values.
type Rule struct {
	Name      string     `json:"name,omitempty" maxLength:"60" doc:"Reported with each click that the rule decides. Defaults to its position. A name that is taken gets a number."`
	URL       string     `json:"url"`
	Countries []string   `json:"countries,omitempty" maxItems:"250" doc:"ISO codes, such as DE."`
	Regions   []string   `json:"regions,omitempty" maxItems:"250" doc:"As in the statistics, such as GB/England."`
	Devices   []string   `json:"devices,omitempty" maxItems:"4" doc:"desktop, mobile, tablet or other."`
	Systems   []string   `json:"os,omitempty" maxItems:"250" doc:"As in the statistics, such as iOS or Android."`
	Apps      []string   `json:"apps,omitempty" maxItems:"250" doc:"In-app browsers as in the statistics, such as Instagram or WeChat. any is all of them."`
	Languages []string   `json:"languages,omitempty" maxItems:"250" doc:"The visitor's first language. de also matches de-AT, and zh-CN also matches zh-Hans-CN."`
	Query     []Param    `json:"query,omitempty" maxItems:"10" doc:"Parameters that the visit must all carry."`
	From      *time.Time `json:"from,omitempty"`
	Until     *time.Time `json:"until,omitempty"`
}

// Param is a condition on one query parameter.
type Param struct {
	Key   string `json:"key" minLength:"1" maxLength:"200"`
	Value string `json:"value,omitempty" maxLength:"500" doc:"Empty matches any value."`
}

// Variant is one arm of an A/B test. Visitors whom no rule decides are shared among the variants by weight.
type Variant struct {
	Name   string `json:"name,omitempty" maxLength:"60" doc:"Defaults to A, B, C and so on."`
	URL    string `json:"url"`
	Weight int    `json:"weight" minimum:"0" maximum:"10000"`
}

// DefaultDomain is the domain of the base URL. Every workspace may use it, and its Host is empty, so that links
// survive a change of the base URL.
const DefaultDomain int64 = 1

// Domain is a host with slugs of its own.
type Domain struct {
	ID int64
	// Workspace is 0 for the default domain.
	Workspace int64
	// Host is lower-case ASCII, with no port.
	Host string
	// RootURL and NotFoundURL, when set, receive the visitors of "/" and of unknown slugs.
	RootURL     string
	NotFoundURL string
	CreatedAt   time.Time
	// Removed is true for a domain that is kept only because old clicks refer to it.
	Removed bool
}

// Address is what a visitor asks for.
type Address struct {
	Domain int64
	Slug   string
}

// Change tells redirectors to drop what they have cached for an address. Seq numbers the changes in order, and an empty
// slug means that the list of domains changed. A new link needs no Change, since an unknown slug is cached only briefly.
type Change struct {
	Seq int64
	Address
}

// Tally counts the people who clicked a link: here, and in imported logs.
type Tally struct {
	Live     int64
	Imported int64
}
