// Package harness runs the real binary for black-box tests and benchmarks.
package harness

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Root returns the top of the checkout. It asks Go, since a build with -trimpath does not know where its source is.
var Root = sync.OnceValue(func() string {
	folder, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/hoptrail/hoptrail").Output()
	if err != nil {
		panic(fmt.Errorf("find the checkout, inside which this must run: %w", err))
	}
	return strings.TrimSpace(string(folder))
})

// Binary builds hoptrail once and returns its path.
var Binary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(Root(), ".cache", "bin", "hoptrail")
	build := exec.Command("go", "build", "-ldflags=-w", "-o", path, "./cmd/hoptrail")
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build hoptrail: %w\n%s", err, output)
	}
	return path, nil
})

// FreeAddress returns a loopback address on which nothing listens. It leaves the port in TIME_WAIT, where a server can
// bind it but the kernel does not hand it out again.
func FreeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return "", err
	}
	defer client.Close()
	accepted, err := listener.Accept()
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), accepted.Close()
}

// Command returns a hoptrail command that takes no setting from the caller's environment.
func Command(args ...string) (*exec.Cmd, error) {
	binary, err := Binary()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(binary, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "HOPTRAIL_") })
	return cmd, nil
}

// Process is a hoptrail process that can be stopped and started again on the same addresses and data.
type Process struct {
	Client
	// Data is the process's data folder.
	Data string
	// Args and Env apply at the next start.
	Args []string
	Env  []string
	// Wrapper is a command that runs the process in its place, such as taskset.
	Wrapper []string
	// Program is a binary to run in place of the one built from the checkout. It runs in the folder that holds Data.
	Program string

	logFile string
	cmd     *exec.Cmd
	exited  chan error
}

// NewProcess prepares a role (serve, redirector, collector or api) with its files in dir. It trusts loopback as a
// proxy, so that X-Forwarded-For sets a visitor's address.
func NewProcess(dir, role string, args ...string) (*Process, error) {
	links, linksErr := FreeAddress()
	admin, adminErr := FreeAddress()
	data := filepath.Join(dir, "data")
	return &Process{
		Client: Client{LinksURL: "http://" + links, AdminURL: "http://" + admin, Key: Key},
		Data:   data,
		Args:   append([]string{role}, args...),
		Env: []string{
			"HOPTRAIL_DATA=" + data, "HOPTRAIL_LISTEN=" + links, "HOPTRAIL_ADMIN_LISTEN=" + admin,
			"HOPTRAIL_INITIAL_API_KEY=" + Key, "HOPTRAIL_TRUSTED_PROXIES=127.0.0.0/8",
			// No DNS is served there, so no check of a domain reaches a real resolver.
			"HOPTRAIL_DNS_RESOLVER=" + admin,
		},
		logFile: filepath.Join(dir, "output.log"),
	}, errors.Join(linksErr, adminErr)
}

// Launch starts the process and does not wait for it.
func (p *Process) Launch() error {
	cmd, err := Command(p.Args...)
	if err != nil {
		return err
	}
	env := append(cmd.Env, p.Env...)
	if p.Program != "" {
		cmd = exec.Command(p.Program, p.Args...)
		cmd.Dir = filepath.Dir(p.Data)
	}
	if len(p.Wrapper) > 0 {
		cmd = exec.Command(p.Wrapper[0], slices.Concat(p.Wrapper[1:], cmd.Args)...)
	}
	output, err := os.OpenFile(p.logFile, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer output.Close()
	cmd.Env, cmd.Stdout, cmd.Stderr = env, output, output
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	p.cmd, p.exited = cmd, exited
	go func() {
		exited <- cmd.Wait()
		close(exited)
	}()
	return nil
}

// Ready waits until the process says that it is ready.
func (p *Process) Ready() error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	for {
		if reply, err := p.Do(ctx, http.MethodGet, p.AdminURL+"/readyz", nil); err == nil && reply.Status == http.StatusOK {
			return nil
		}
		select {
		case err := <-p.exited:
			return errors.Join(fmt.Errorf("hoptrail ended at its start:\n%s", p.Output()), err)
		case <-ctx.Done():
			return fmt.Errorf("hoptrail never got ready:\n%s", p.Output())
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Start is Launch, then Ready.
func (p *Process) Start() error {
	if err := p.Launch(); err != nil {
		return err
	}
	return p.Ready()
}

// PID returns the id of the running process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stop asks the process to drain, and returns an error unless it ends cleanly.
func (p *Process) Stop() error {
	if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	return <-p.exited
}

// Kill ends the process with SIGKILL, if it is running.
func (p *Process) Kill() {
	if p.cmd != nil && p.cmd.Process.Kill() == nil {
		<-p.exited
	}
}

// Output returns all that the process has printed, over all its starts.
func (p *Process) Output() string {
	output, _ := os.ReadFile(p.logFile) // A process that never started has printed nothing.
	return string(output)
}
