package harness

import (
	"context"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Assistant is the official MCP client, connected to a server.
type Assistant struct{ *mcp.ClientSession }

// bearer adds a key to each request.
type bearer string

func (key bearer) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(req)
}

// ConnectAssistant connects to /mcp with the client's key.
func (c Client) ConnectAssistant(ctx context.Context) (Assistant, error) {
	transport := &mcp.StreamableClientTransport{Endpoint: c.AdminURL + "/mcp", HTTPClient: &http.Client{Transport: bearer(c.Key)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(ctx, transport, nil)
	return Assistant{session}, err
}

// Assistant is ConnectAssistant for the length of a test.
func (c Client) Assistant(t testing.TB) Assistant {
	t.Helper()
	a, err := c.ConnectAssistant(t.Context())
	Must(t, err)
	t.Cleanup(func() { a.Close() })
	return a
}

// Use calls a tool, and returns its text and whether that tells of a failure.
func (a Assistant) Use(t testing.TB, tool string, arguments Object) (text string, failed bool) {
	t.Helper()
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	Must(t, err)
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}
