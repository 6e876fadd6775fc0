package cluster

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Fresh returns a stack that is dropped when the test ends.
func Fresh(t testing.TB) *Stack {
	t.Helper()
	s, err := NewStack()
	harness.Must(t, err)
	original := *s
	t.Cleanup(func() { harness.Must(t, original.Drop()) })
	return s
}

// Prepare returns a member of the cluster that is killed when the test ends. It is not started yet.
func (s *Stack) Prepare(t testing.TB, role string, args ...string) *harness.Process {
	t.Helper()
	p := harness.Prepare(t, role, args...)
	p.Env = append(p.Env, s.Env()...)
	return p
}

// Start starts a member of the cluster, and waits until it is ready.
func (s *Stack) Start(t testing.TB, role string, args ...string) *harness.Process {
	t.Helper()
	p := s.Prepare(t, role, args...)
	harness.Must(t, p.Start())
	return p
}

// Cluster is one process of each role. Its client calls the API and visits the redirector.
type Cluster struct {
	harness.Client
	Redirector, Collector, API *harness.Process
}

// StartAll starts one process of each role, all at once.
func (s *Stack) StartAll(t testing.TB) *Cluster {
	t.Helper()
	c := &Cluster{Redirector: s.Prepare(t, "redirector"), Collector: s.Prepare(t, "collector"), API: s.Prepare(t, "api")}
	c.Client = harness.Client{LinksURL: c.Redirector.LinksURL, AdminURL: c.API.AdminURL, Key: harness.Key}
	StartTogether(t, c.Redirector, c.Collector, c.API)
	return c
}

// StartTogether launches the processes at once, and waits until all are ready.
func StartTogether(t testing.TB, processes ...*harness.Process) {
	t.Helper()
	for _, p := range processes {
		harness.Must(t, p.Launch())
	}
	for _, p := range processes {
		harness.Must(t, p.Ready())
	}
}
