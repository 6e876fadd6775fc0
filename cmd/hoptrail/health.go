package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// healthCommand is for images, which have no other program to ask with.
type healthCommand struct {
	adminListenFlag `embed:""`
}

func (c *healthCommand) Run(ctx context.Context, term console) error {
	origin, err := localOrigin("--admin-listen", c.AdminListen)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*checkTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, origin.String()+"/readyz", nil)
	if err != nil {
		return err
	}
	resp, err := new(http.Transport).RoundTrip(req) // Unlike the default one, it goes through no proxy.
	if err != nil {
		return fmt.Errorf("no answer from %s: %w", origin.Host, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, 200))
	if err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("not ready: %s", strings.TrimSpace(string(body)))
	}
	_, err = term.out.Write(body)
	return err
}
