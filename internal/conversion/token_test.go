package conversion

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/pkg/click"
)

var clicked = click.Event{Workspace: 3, Link: 42, Time: time.UnixMilli(1_780_000_000_123).UTC(), ID: 99}

// Destinations keep click ids for months, so one from any release must stay valid.
const issued = "AQAAAAAAAAAqAAABnnBEiHsAAAAAAAAAYxMB1UO3cnOhsUJ6ApZt"

func TestAnIssuedClickIDStillNamesItsClick(t *testing.T) {
	signer := Signer{Secret: "secret"}
	if got := signer.Sign(&clicked); got != issued {
		t.Errorf("signed as %s", got)
	}
	if got, err := signer.verify(3, issued); got != clicked || err != nil {
		t.Errorf("read as %+v, error %v", got, err)
	}
}

func TestAClickIDCannotBeAlteredOrUsedElsewhere(t *testing.T) {
	signer := Signer{Secret: "secret"}
	forged := []string{"", issued[1:], issued + "A", Signer{Secret: "other"}.Sign(&clicked)}
	for i := range issued {
		forged = append(forged, issued[:i]+string(issued[i]^1)+issued[i+1:])
	}
	for _, token := range forged {
		if _, err := signer.verify(3, token); err == nil {
			t.Errorf("%q was accepted", token)
		}
	}
	if _, err := signer.verify(4, issued); err == nil {
		t.Error("another workspace could use the id")
	}
}
