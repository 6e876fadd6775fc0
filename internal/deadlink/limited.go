package deadlink

import (
	"context"
	"hash/fnv"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/hoptrail/hoptrail/internal/link"
)

// Position is a place in the sequences of new links and of changes. The zero value is before both.
type Position struct{ Link, Change int64 }

// limitedPages holds the destinations of every link that has a click limit, in any workspace and also in the bin.
type limitedPages struct {
	store Store
	// kept is how long the set only grows. It is then read anew, which forgets the limits that were lifted.
	kept time.Duration

	mu       sync.Mutex
	pages    map[uint64]struct{}
	position Position
	readAt   time.Time
}

// has first reads what has changed, since a limit may have been set a moment ago.
func (s *limitedPages) has(ctx context.Context, address *url.URL) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.readAt) > s.kept {
		s.pages, s.position, s.readAt = map[uint64]struct{}{}, Position{}, time.Now()
	}
	position, err := s.store.EachLimitedLink(ctx, s.position, func(l *link.Link) {
		for _, destination := range l.LimitedURLs() {
			if parsed := parse(nil, destination); parsed != nil {
				s.pages[pageOf(parsed)] = struct{}{}
			}
		}
	})
	if err != nil {
		return false, err
	}
	s.position = position
	_, found := s.pages[pageOf(address)]
	return found, nil
}

// pageOf is the same for all addresses that may be one page. It leaves out the query, since a one-time address with
// one more parameter is still used up.
func pageOf(address *url.URL) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(strings.TrimPrefix(hostOf(address), "www.") + ":" + address.Port() + strings.ToLower(path.Clean("/"+address.Path))))
	return hash.Sum64()
}

func hostOf(address *url.URL) string { return strings.TrimSuffix(address.Hostname(), ".") }

// parse reads a web address as a browser does, relative to base if there is one. It returns nil for anything else.
func parse(base *url.URL, text string) *url.URL {
	parsed, err := whatwg.Parse(text)
	if base != nil {
		parsed, err = whatwg.ParseRef(base.String(), text)
	}
	if err != nil {
		return nil
	}
	address, err := url.Parse(parsed.Href(true))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil
	}
	return address
}
