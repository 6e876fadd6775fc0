package doctor

import (
	"context"
	"strings"
	"testing"
	"time"
)

func TestAServersClockMayDifferByTwoSecondsEitherWay(t *testing.T) {
	for offset, want := range map[time.Duration]string{0: "ok", time.Second: "ok", time.Minute: "FAIL", -time.Minute: "FAIL"} {
		var out strings.Builder
		r := &Report{Out: &out}
		r.ServerClock(t.Context(), "MySQL", func(context.Context) (time.Time, error) { return time.Now().Add(offset), nil })
		if !strings.HasPrefix(out.String(), want) || (r.Finish() == nil) != (want == "ok") {
			t.Errorf("at %v: %s", offset, &out)
		}
	}
}
