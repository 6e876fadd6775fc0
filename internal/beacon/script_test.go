package beacon

import "testing"

func TestTheScriptIsUnderTwoKilobytes(t *testing.T) {
	if size := len(Script()); size >= 2000 {
		t.Errorf("the script has %d bytes", size)
	} else {
		t.Log(size, "bytes")
	}
}
