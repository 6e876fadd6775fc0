package enrich

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"
)

// SaltLifetime is how long after the end of its UTC day a salt is deleted. It outlasts the clicks in Kafka, so that a
// late click still gets its day's salt.
const SaltLifetime = 8 * 24 * time.Hour

// otherDays stands for every day without a salt of its own, such as those of an imported log. One secret serves them
// all, so that an import's visitors are steady across batches and retries, and ten years of history leave one row
// behind. It is deleted like the salt of the day on which it was last used.
const otherDays = -1

const secondsPerDay = 24 * 60 * 60

// SaltStore shares salts between processes.
type SaltStore interface {
	// Salt returns the random secret of a day, counted from 1970, and keeps it at least until the given time. The
	// first caller makes it.
	Salt(ctx context.Context, day int64, keepUntil time.Time) ([]byte, error)
}

type salt [16]byte

func dayOf(t time.Time) int64 { return t.Unix() / secondsPerDay }

// batchSalts holds salts for one batch only, so that no process remembers a deleted one.
type batchSalts struct {
	store SaltStore
	today int64

	secrets map[int64][]byte
	lastDay int64
	last    salt
}

func (b *batchSalts) of(ctx context.Context, day int64) (salt, error) {
	if b.secrets != nil && day == b.lastDay {
		return b.last, nil
	}
	key, lastUse := day, day
	// Tomorrow is allowed for, since a redirector's clock may be ahead.
	if day < b.today-int64(SaltLifetime/(24*time.Hour)) || day > b.today+1 {
		key, lastUse = otherDays, b.today
	}
	secret, ok := b.secrets[key]
	if !ok {
		var err error
		if secret, err = b.store.Salt(ctx, key, time.Unix((lastUse+1)*secondsPerDay, 0).Add(SaltLifetime)); err != nil {
			return salt{}, fmt.Errorf("read the visitor salt: %w", err)
		}
		if b.secrets == nil {
			b.secrets = map[int64][]byte{}
		}
		b.secrets[key] = secret
	}
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint64(make([]byte, 0, 64), uint64(day)), secret...))
	b.lastDay, b.last = day, salt(sum[:])
	return b.last, nil
}

// visitor hashes the salt, workspace, address and agent. The agent goes in as a digest, which makes the whole one
// block of SHA-256. Collectors of two releases may share a day, so the layout is fixed.
func (w *work) visitor() {
	if !w.event.IP.IsValid() {
		return
	}
	var block [48]byte
	address := w.event.IP.As16()
	copy(block[:], w.salt[:])
	copy(block[16:], address[:])
	binary.BigEndian.PutUint64(block[32:], uint64(w.event.Workspace))
	binary.BigEndian.PutUint64(block[40:], w.sender.digest)
	sum := sha256.Sum256(block[:])
	w.click.Visitor = max(1, binary.BigEndian.Uint64(sum[:]))
}
