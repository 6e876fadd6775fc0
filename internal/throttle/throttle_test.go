package throttle

import (
	"net/netip"
	"testing"
	"time"
)

func TestAKeyWaitsAfterItsBurstAndOthersDoNot(t *testing.T) {
	l, r, now := New[string](), Rate{Burst: 2, Every: time.Minute}, time.Now()
	for i, step := range []struct {
		key         string
		after, wait time.Duration
	}{
		{"a", 0, 0}, {"a", 0, 0}, {"a", 0, time.Minute}, {"a", 0, time.Minute}, {"b", 0, 0}, {"a", time.Minute, 0},
	} {
		if wait, _ := l.Take(step.key, r, now.Add(step.after)); wait != step.wait {
			t.Fatalf("step %d waits %v, want %v", i, wait, step.wait)
		}
	}
}

func TestARefundedTurnIsFree(t *testing.T) {
	l, now := New[string](), time.Now()
	for i := range 5 {
		wait, refund := l.Take("a", Rate{Burst: 1, Every: time.Hour}, now)
		if wait != 0 {
			t.Fatalf("turn %d waits %v", i, wait)
		}
		refund()
	}
}

func TestOneIPv6SubscriberIsOneKey(t *testing.T) {
	key := func(s string) netip.Prefix { return Network(netip.MustParseAddr(s)) }
	if key("2001:db8::1") != key("2001:db8::2") || key("192.0.2.1") == key("192.0.2.2") {
		t.Fatal("addresses are grouped wrongly")
	}
}
