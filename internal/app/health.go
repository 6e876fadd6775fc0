package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// AskReady returns what the process at the admin listener says of itself, or an error unless it is ready.
func AskReady(ctx context.Context, s Settings) (string, error) {
	origin, err := localOrigin("--admin-listen", s.Addresses.AdminListen)
	if err != nil {
		return "", err
	}
	if hasPortZero(origin) {
		return "", errors.New("--admin-listen has port 0; give the port that the process printed when it started")
	}
	ctx, cancel := context.WithTimeout(ctx, 2*checkTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, origin.String()+"/readyz", nil)
	if err != nil {
		return "", err
	}
	resp, err := new(http.Transport).RoundTrip(req) // Unlike the default one, it goes through no proxy.
	if err != nil {
		return "", fmt.Errorf("no answer from %s: %w", origin.Host, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, 200))
	if err != nil {
		return "", err
	}
	if resp.StatusCode != http.StatusOK {
		return "", fmt.Errorf("not ready: %s", strings.TrimSpace(string(body)))
	}
	return string(body), nil
}
