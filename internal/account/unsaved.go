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
	// users are as they were when they signed in, by the digest of the session's token.
	users map[string]User
}

// add reports whether there was room for the session.
func (u *unsavedSessions) add(hash []byte, user User, now time.Time) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	maps.DeleteFunc(u.users, func(_ string, user User) bool { return now.Sub(user.SignedInAt) >= unsavedLifetime })
	if len(u.users) >= maxUnsaved {
		return false
	}
	user.SignedInAt = now
	u.users[string(hash)] = user
	return true
}

func (u *unsavedSessions) find(hash []byte, now time.Time) (User, bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	user, found := u.users[string(hash)]
	return user, found && now.Sub(user.SignedInAt) < unsavedLifetime
}

// remove reports whether the session was there.
func (u *unsavedSessions) remove(hash []byte) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	_, found := u.users[string(hash)]
	delete(u.users, string(hash))
	return found
}
