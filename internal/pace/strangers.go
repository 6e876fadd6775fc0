package pace

import (
	"sync"
	"time"
)

const (
	// allowance is what all strangers together may hold, in bytes.
	allowance = 32 << 20
	// connCost stands for a connection's buffers and goroutines, so the allowance has room for 1,024 of them.
	connCost = 32 << 10
)

// strangers are the connections whose present request has shown no credentials.
type strangers struct {
	mu    sync.Mutex
	held  map[*conn]*holding
	total int
	// open is every connection, trusted or not, and when it was accepted or last answered. There are at most places.
	open   map[*conn]time.Time
	places int
}

// holding is the bytes of one request and its reply, and when the request began.
type holding struct {
	bytes int
	since time.Time
}

// admit counts a new connection. If there is no place for it, the one that has waited longest is closed, but never one
// in the middle of a trusted request.
func (s *strangers) admit(c *conn) {
	s.mu.Lock()
	s.open[c] = time.Now()
	if len(s.open) > s.places {
		longest := c
		for other, since := range s.open {
			if !other.exempt && since.Before(s.open[longest]) {
				longest = other
			}
		}
		s.evict(longest)
	}
	s.mu.Unlock()
	s.charge(c, 0)
}

func (s *strangers) evict(c *conn) {
	s.forget(c)
	c.Conn.Close()
}

// close stops counting a connection for good.
func (s *strangers) close(c *conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forget(c)
}

func (s *strangers) forget(c *conn) {
	s.remove(c)
	delete(s.open, c)
	c.exempt = true
}

// charge counts bytes against a connection. Past the allowance it closes those that have held the most for the
// longest. Refusing newcomers instead would let a few stalled requests keep everyone from signing in.
func (s *strangers) charge(c *conn, bytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !c.exempt {
		s.add(c, bytes)
	}
	for s.total > allowance {
		s.evict(s.worst())
	}
}

// release stops counting a connection, until its request ends.
func (s *strangers) release(c *conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(c)
	c.exempt = true
}

// endRequest starts the count afresh. Trust does not pass to the next request, since a proxy sends everyone's requests
// over the same connections. A trusted caller's connection is counted again only once it is used.
func (s *strangers) endRequest(c *conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, open := s.open[c]; !open {
		return
	}
	s.open[c] = time.Now()
	if !c.exempt {
		s.remove(c)
		s.add(c, 0)
	}
	c.exempt = false
}

func (s *strangers) add(c *conn, bytes int) {
	if s.held[c] == nil {
		s.held[c] = &holding{since: time.Now()}
		bytes += connCost
	}
	s.held[c].bytes += bytes
	s.total += bytes
}

func (s *strangers) remove(c *conn) {
	if h := s.held[c]; h != nil {
		s.total -= h.bytes
		delete(s.held, c)
	}
}

func (s *strangers) worst() (worst *conn) {
	now, most := time.Now(), -1.0
	for c, h := range s.held {
		if weight := float64(h.bytes) * now.Sub(h.since).Seconds(); weight > most {
			worst, most = c, weight
		}
	}
	return worst
}
