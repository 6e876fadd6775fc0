package account

import (
	"maps"
	"sync"
	"time"
)

const (
	unsavedLifetime = time.Hour
	maxUnsaved      = 1000
)

// unsavedSessions are the sign-ins that a full disk kept out of the store. This process alone knows them, and not for
// long, which is enough for people to read their reports and for an admin to see what is wrong.
type unsavedSessions struct {
	mu sync.Mutex
	// sessions are by the digest of their tokens.
	sessions map[string]unsavedSession
}

type unsavedSession struct {
	SignIn
	// user is as they were when they signed in.
	user User
}

func (s unsavedSession) over(now time.Time) bool { return now.Sub(s.CreatedAt()) >= unsavedLifetime }

// add reports whether there was room for the session.
func (u *unsavedSessions) add(user User, in SignIn) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	maps.DeleteFunc(u.sessions, func(_ string, s unsavedSession) bool { return s.over(in.CreatedAt()) })
	if len(u.sessions) >= maxUnsaved {
		return false
	}
	u.sessions[string(in.Hash)] = unsavedSession{in, user}
	return true
}

func (u *unsavedSessions) find(hash []byte, now time.Time) (unsavedSession, bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	s, found := u.sessions[string(hash)]
	return s, found && !s.over(now)
}

func (u *unsavedSessions) of(user int64, now time.Time) (all []SignIn) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, s := range u.sessions {
		if s.user.ID == user && !s.over(now) {
			all = append(all, s.SignIn)
		}
	}
	return all
}

// remove reports whether the session was there.
func (u *unsavedSessions) remove(hash []byte) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	_, found := u.sessions[string(hash)]
	delete(u.sessions, string(hash))
	return found
}
