package rest

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"syscall"
	"testing"
)

func TestADatabaseThatIsDownIs503AndNoCauseIsShown(t *testing.T) {
	for want, err := range map[int]error{
		503: fmt.Errorf("secret: %w", &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}),
		500: errors.New("secret"),
	} {
		if p := ProblemOf(err); p.Status != want || strings.Contains(p.Detail, "secret") {
			t.Errorf("%v became %+v, want the status %d", err, p, want)
		}
	}
}
