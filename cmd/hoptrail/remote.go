package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/hoptrail/hoptrail/internal/app"
)

const defaultServer = "http://127.0.0.1:8081"

// remoteFlags send a command to a running server, which is the only process that may open its embedded click store.
type remoteFlags struct {
	Server string `help:"Address of a running server's API to work through, in place of the data folder. With --api-key it defaults to http://127.0.0.1:8081."`
	APIKey string `name:"api-key" help:"API key for the running server."`
}

// remote reports whether the command is to go through the API.
func (f remoteFlags) remote() bool { return f.Server != "" || f.APIKey != "" }

// call sends a request to a route under /api/v1. Any status but 200 is an error with the server's explanation.
func (f remoteFlags) call(ctx context.Context, method, route string, query url.Values, body io.Reader) (*http.Response, error) {
	if f.APIKey == "" {
		return nil, errors.New("--server needs --api-key, or HOPTRAIL_API_KEY")
	}
	server := strings.TrimSuffix(cmp.Or(f.Server, defaultServer), "/")
	if !strings.Contains(server, "://") {
		return nil, fmt.Errorf("--server: %q is not an address like %s", server, defaultServer)
	}
	req, err := http.NewRequestWithContext(ctx, method, server+"/api/v1"+route+"?"+query.Encode(), body)
	if err != nil {
		return nil, fmt.Errorf("--server: %w", err)
	}
	req.Header.Set("Authorization", "Bearer "+f.APIKey)
	// A redirect would lose the body, and means that the address is not the API's.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("no answer from %s: %w", req.URL.Host, failure.Err)
	}
	if err != nil || resp.StatusCode == http.StatusOK {
		return resp, err
	}
	defer resp.Body.Close()
	var problem struct{ Detail string }
	if json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&problem) != nil || problem.Detail == "" {
		return nil, fmt.Errorf("%s answered %s; --server must be the address of the dashboard", req.URL.Host, resp.Status)
	}
	return nil, errors.New(problem.Detail)
}

// orThroughServer adds the other way to do the job, if a running server holds the data folder.
func orThroughServer(err error) error {
	if errors.Is(err, app.ErrInUse) {
		return fmt.Errorf("%w. To work through a running server, give --api-key", err)
	}
	return err
}
