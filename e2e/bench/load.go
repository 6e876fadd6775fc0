package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

const connections = 64

// wrkScript repeats the requests of the file that its argument names. Given none, it asks for random slugs.
const wrkScript = `
local requests, at = {}, 0
function init(args)
  if not args[1] then return math.randomseed(os.time()) end
  for one in io.open(args[1], "rb"):read("*a"):gmatch("%Z+") do requests[#requests + 1] = one end
end
function request()
  if #requests == 0 then return "GET /u" .. math.random(1e12) .. " HTTP/1.1\r\nHost: hop.example\r\n\r\n" end
  at = at % #requests + 1
  return requests[at]
end
function done(summary, latency)
  local e = summary.errors
  print(string.format("result %d %d %d %d %d", summary.requests, e.status, e.connect + e.read + e.write + e.timeout, summary.duration, latency:percentile(99)))
end
`

// load is what one run of wrk saw.
type load struct {
	// refused of the answered had a status of 400 or more.
	answered, refused int64
	took, p99         time.Duration
	// cpu is what the server used meanwhile.
	cpu time.Duration
}

func (l load) rate() float64 { return float64(l.answered) / l.took.Seconds() }

// loads are repeated runs.
type loads []load

func (ls loads) rate() float64 { return medianOf(ls, load.rate) }

func (ls loads) p99() time.Duration { return medianOf(ls, func(l load) time.Duration { return l.p99 }) }

func (ls loads) cpuEach() time.Duration {
	return medianOf(ls, func(l load) time.Duration { return l.cpu / time.Duration(l.answered) })
}

func medianOf[T float64 | time.Duration](ls loads, figure func(load) T) T {
	var figures []T
	for _, l := range ls {
		figures = append(figures, figure(l))
	}
	return median(figures)
}

// server is something to aim wrk at.
type server struct {
	url string
	pid int
}

func serverOf(p *harness.Process) server { return server{p.LinksURL, p.PID()} }

// wrk sends a file's requests, or else asks for unknown slugs, from the client's core. A connection that fails is an error.
func (b *bench) wrk(s server, connections, seconds int, requestFile ...string) (l load, err error) {
	program, err := services.Tool("wrk")
	if err != nil {
		return l, err
	}
	script := filepath.Join(b.dir, fmt.Sprintf("wrk%d.lua", len(requestFile)))
	if err := os.WriteFile(script, []byte(wrkScript), 0o600); err != nil {
		return l, err
	}
	before, err := cpuTime(s.pid)
	if err != nil {
		return l, err
	}
	command := slices.Concat(clientCore(), []string{
		program, "-t1", "-c" + strconv.Itoa(connections), "-d" + strconv.Itoa(seconds), "--timeout", "10", "-s", script, s.url, "--",
	}, requestFile)
	output, err := exec.CommandContext(b.ctx, command[0], command[1:]...).CombinedOutput()
	if err != nil {
		return l, fmt.Errorf("wrk: %w: %s", err, output)
	}
	var failed int64
	_, result, _ := strings.Cut(string(output), "result ")
	if _, err := fmt.Sscan(result, &l.answered, &l.refused, &failed, &l.took, &l.p99); err != nil || failed > 0 || l.answered == 0 {
		return l, fmt.Errorf("requests to %s failed: %s", s.url, output)
	}
	after, err := cpuTime(s.pid)
	l.took, l.p99, l.cpu = l.took*time.Microsecond, l.p99*time.Microsecond, after-before
	return l, err
}

// redirects is wrk for requests that must all be redirected.
func (b *bench) redirects(s server, seconds int, requestFile string) (load, error) {
	l, err := b.wrk(s, connections, seconds, requestFile)
	if err == nil && l.refused > 0 {
		err = fmt.Errorf("%s refused %d of %d requests", s.url, l.refused, l.answered)
	}
	return l, err
}

// nginx keeps its connections open for the whole run, as the redirector does.
// With one process it never changes its user, but as root it fails unless the named group exists.
const nginxConfig = `
daemon off; master_process off; user root root; pid nginx.pid; error_log stderr;
events { worker_connections 1024; }
http {
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  access_log access.log;
  keepalive_requests 1000000000;
  server { listen %s; %s location / { return 302 %s; } }
}
`

// startNginx runs the baseline on the server's core, with any more directives for its server.
func (b *bench) startNginx(directives ...string) (server, error) {
	program, err := services.Tool("nginx")
	if err != nil {
		return server{}, err
	}
	address, err := harness.FreeAddress()
	if err != nil {
		return server{}, err
	}
	if err := os.WriteFile(filepath.Join(b.dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, address, strings.Join(directives, " "), trafficURL(0)), 0o600); err != nil {
		return server{}, err
	}
	command := append(serverCore(), program, "-p", b.dir, "-c", "nginx.conf", "-e", "stderr")
	cmd := exec.Command(command[0], command[1:]...)
	var output bytes.Buffer
	cmd.Stderr = &output
	if err := cmd.Start(); err != nil {
		return server{}, err
	}
	stop := func() { _, _ = cmd.Process.Kill(), cmd.Wait() } // Both fail once it has ended.
	b.cleanup(stop)
	s := server{"http://" + address, cmd.Process.Pid}
	err = b.await("nginx", 30*time.Second, 50*time.Millisecond, func() (bool, error) {
		reply, _ := harness.Client{}.Do(b.ctx, "GET", s.url, nil) // It is not listening yet.
		return reply.Answer() == "302 "+trafficURL(0), nil
	})
	if err != nil {
		stop()
		return s, fmt.Errorf("%w: %s", err, &output)
	}
	return s, nil
}
