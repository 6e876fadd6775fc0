package outbox

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

const (
	// TryLimit is how long a receiver has to answer.
	TryLimit = 10 * time.Second
	// TriedFor is the age after which a failure is a message's last.
	TriedFor = 72 * time.Hour
	// triesKept and answerKept bound a message's log.
	triesKept  = 20
	answerKept = 500
)

var errSlow = fmt.Errorf("no whole answer came within %v", TryLimit)

// pauses follow each failure in turn, and the last one any further failures. They add up to a little over TriedFor.
var pauses = []time.Duration{
	5 * time.Second, 10 * time.Second, 30 * time.Second, 2 * time.Minute, 5 * time.Minute, 30 * time.Minute,
	2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

// note logs a try, and decides what becomes of the message.
func (m *Message) note(o Outcome, began, ended time.Time) {
	try := Try{At: began.UTC().Truncate(time.Millisecond), Millis: ended.Sub(began).Milliseconds(), Status: o.Status, Answer: excerpt(o.Answer)}
	if o.Err == nil {
		m.State = Delivered
	} else {
		try.Error = excerpt(o.Err.Error())
		pause := pauses[min(m.Failures, len(pauses)-1)]
		// Messages that failed together must not all come back together.
		m.Failures, m.DueAt = m.Failures+1, ended.Add(pause+rand.N(pause/10))
		if o.Final || o.Gone || m.Type == Test || ended.Sub(m.QueuedAt) >= TriedFor {
			m.State = Failed
		}
	}
	m.Tries = append(m.Tries[max(len(m.Tries)+1-triesKept, 0):], try)
}

func excerpt(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), answerKept)], "")
}
