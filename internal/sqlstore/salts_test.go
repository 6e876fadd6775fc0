package sqlstore

import (
	"bytes"
	"sync"
	"testing"
	"time"
)

func TestASaltIsSharedUntilItsTimeIsOver(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		now := time.Now()
		salt := func(day int64, keep time.Duration) []byte {
			secret, err := s.Salt(t.Context(), day, now.Add(keep))
			if err != nil || len(secret) != saltSize {
				t.Errorf("salt %x: %v", secret, err)
			}
			return secret
		}
		var racing [8][]byte
		var group sync.WaitGroup
		for i := range racing {
			group.Go(func() { racing[i] = salt(100, time.Hour) })
		}
		group.Wait()
		for _, secret := range racing {
			if !bytes.Equal(secret, racing[0]) {
				t.Fatal("two callers got different salts")
			}
		}
		extended := salt(-1, time.Hour)
		salt(-1, 3*time.Hour)
		if err := s.DeleteSalts(t.Context(), now.Add(2*time.Hour)); err != nil {
			t.Fatal(err)
		}
		if bytes.Equal(salt(100, time.Hour), racing[0]) || !bytes.Equal(salt(-1, time.Hour), extended) {
			t.Fatal("want the first salt gone, and the one whose time was extended unchanged")
		}
	})
}
