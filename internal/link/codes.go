package link

import "context"

const (
	// leaseSize is how many numbers of the code sequence a process reserves with one write. Those that it has not used
	// when it ends are skipped.
	leaseSize = 100
	// maxLookahead is how many codes are checked at once while skipping a run that an import has taken.
	maxLookahead = 4000
)

// numberRange holds the numbers that this process has reserved and not yet used.
type numberRange struct{ next, end int64 }

// assignCodes gives a free code to each of the links that has no slug.
func (s *Service) assignCodes(ctx context.Context, links []*Link) error {
	claimed := map[Address]bool{}
	waiting := map[int64][]*Link{}
	for _, l := range links {
		if l.Slug == "" {
			waiting[l.Domain] = append(waiting[l.Domain], l)
		}
		for _, a := range l.Addresses() {
			claimed[a] = true
		}
	}
	assign := s.assignFromURLs
	if s.options.Codes.Numbered() {
		assign = s.assignFromSequence
	}
	for domain, links := range waiting {
		if err := assign(ctx, domain, links, claimed); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) assignFromSequence(ctx context.Context, domain int64, links []*Link, claimed map[Address]bool) error {
	for lookahead := int64(len(links)); len(links) > 0; lookahead = min(lookahead*2, maxLookahead) {
		if s.numbers.next == s.numbers.end {
			size := max(lookahead, leaseSize)
			last, err := s.store.LeaseCodes(ctx, size)
			if err != nil {
				return err
			}
			s.numbers = numberRange{next: last - size + 1, end: last + 1}
		}
		candidates := make([]Address, min(lookahead, s.numbers.end-s.numbers.next))
		for i := range candidates {
			code, err := s.options.Codes.Encode(s.numbers.next + int64(i))
			if err != nil {
				return err
			}
			candidates[i] = Address{Domain: domain, Slug: code}
		}
		taken, err := s.store.LinksAt(ctx, candidates)
		if err != nil {
			return err
		}
		for ; len(candidates) > 0 && len(links) > 0; candidates = candidates[1:] {
			s.numbers.next++
			if claim(links[0], candidates[0], taken, claimed) {
				links = links[1:]
			}
		}
	}
	return nil
}

func (s *Service) assignFromURLs(ctx context.Context, domain int64, links []*Link, claimed map[Address]bool) error {
	byURL := map[string][]*Link{}
	for _, l := range links {
		byURL[l.URL] = append(byURL[l.URL], l)
	}
	// Each round gives a URL a few more codes to try. A URL that already has many links needs many rounds, so each query
	// checks twice as many rounds as the one before.
	for round, rounds := 0, 1; len(byURL) > 0; round, rounds = round+rounds, min(rounds*2, maxLookahead/len(links)+1) {
		var all []Address
		candidates := map[string][]Address{}
		for url := range byURL {
			for r := range rounds {
				for _, code := range s.options.Codes.ForURL(url, round+r) {
					candidates[url] = append(candidates[url], Address{Domain: domain, Slug: code})
				}
			}
			all = append(all, candidates[url]...)
		}
		taken, err := s.store.LinksAt(ctx, all)
		if err != nil {
			return err
		}
		for url, waiting := range byURL {
			for _, candidate := range candidates[url] {
				if len(waiting) > 0 && claim(waiting[0], candidate, taken, claimed) {
					waiting = waiting[1:]
				}
			}
			if byURL[url] = waiting; len(waiting) == 0 {
				delete(byURL, url)
			}
		}
	}
	return nil
}

// claim gives a link an address, unless the store or the batch has it already.
func claim(l *Link, a Address, taken map[Address]Link, claimed map[Address]bool) bool {
	if _, stored := taken[a]; stored || claimed[a] {
		return false
	}
	l.Slug, claimed[a] = a.Slug, true
	return true
}
