package resolve

import (
	"crypto/sha256"
	"sync/atomic"
	"time"

	"github.com/hoptrail/hoptrail/internal/link"
)

// Entry is a cached link. A plain link needs a fifth of the memory that a whole link.Link does.
type Entry struct {
	ID           int64
	Workspace    int64
	URL          string
	Status       int
	ForwardQuery bool
	ForwardPath  bool
	// Special is nil for a live link that sends everyone to URL, at any time.
	Special *Special
}

// Special is a link that needs a decision at each visit, and what has been learnt of it since it was read.
type Special struct {
	link.Link
	// Exhausted is set once the store has said that no click is left.
	Exhausted atomic.Bool
	// Password is a digest of the password, once someone has given it.
	Password atomic.Pointer[[sha256.Size]byte]
}

func newEntry(l *link.Link) *Entry {
	e := &Entry{ID: l.ID, Workspace: l.Workspace, URL: l.URL, Status: l.RedirectStatus, ForwardQuery: l.ForwardQuery, ForwardPath: l.ForwardPath}
	plain := l.State(time.Now()) == link.Live && l.ExpiresAt.IsZero() && l.MaxClicks == 0 && l.PasswordHash == "" &&
		!l.Diverted() && !l.PassClickID && len(l.Rules)+len(l.Variants) == 0 && l.OpenApp == link.OpenApp{} && l.Preview == link.Card{}
	if !plain {
		e.Special = &Special{Link: *l}
		e.Special.Title, e.Special.Tags, e.Special.ExternalID, e.Special.Metadata = "", nil, "", nil
		e.Special.Aliases = nil
		e.Special.Exhausted.Store(l.UsedUp())
	}
	return e
}

// weigh estimates the bytes that an entry takes, with the cache's own bookkeeping.
func weigh(slug string, e *Entry) uint32 {
	const entrySize, specialSize, ruleSize, valueSize = 200, 600, 256, 32
	size := entrySize + len(slug) + len(e.URL)
	if l := e.Special; l != nil {
		size += specialSize + len(l.ExpiredURL) + len(l.FallbackURL) + len(l.Preview.Title) + len(l.Preview.Description) + len(l.Preview.Image)
		for _, rule := range l.Rules {
			size += ruleSize*(1+len(rule.Query)) + len(rule.URL) + valueSize*(len(rule.Countries)+len(rule.Regions)+len(rule.Systems)+len(rule.Apps)+len(rule.Languages))
		}
		for _, url := range l.OpenApp.URLs() {
			size += valueSize + len(url)
		}
		for _, variant := range l.Variants {
			size += ruleSize + len(variant.URL)
		}
	}
	return uint32(size)
}
