package statistics

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gin-gonic/gin"
)

// slowClient takes a kilobyte a second.
type slowClient struct{ gin.ResponseWriter }

func (slowClient) Write(p []byte) (int, error) {
	time.Sleep(time.Duration(len(p)) * time.Millisecond)
	return len(p), nil
}

func TestAClientThatReadsSlowlyCannotKeepItsTurnForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &limitedWriter{ResponseWriter: slowClient{}}
		time.Sleep(time.Hour) // Waiting for a turn and building the answer do not count.
		began := time.Now()
		if n, err := w.Write(make([]byte, 100_000)); n != 100_000 || err != nil {
			t.Fatalf("within the limit, %d bytes were sent: %v", n, err)
		}
		defer func() {
			if cause := recover(); cause != http.ErrAbortHandler || time.Since(began) > sendLimit+time.Minute { //nolint:errorlint // net/http compares it the same way.
				t.Errorf("after %s: %v", time.Since(began), cause)
			}
		}()
		_, _ = w.Write(make([]byte, 10_000_000))
	})
}
