// Package services installs real MySQL, ClickHouse, Kafka and Redis servers, and runs them as plain processes on loopback.
package services

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// User is the account that Options.Password belongs to.
const User = "hoptrail"

// Options change how a server is set up. The zero value is an open server in UTC.
type Options struct {
	// Zone is the server's time zone.
	Zone string
	// Password, if set, is needed with the name User.
	Password string
	// CertFile and KeyFile, if set, make TLS compulsory. ClickHouse's library build has no TLS listener.
	CertFile, KeyFile string
	// Advertise is the address of a proxy that Kafka sends its clients to.
	Advertise string
}

// Server is a server that can be killed and started again on the same address and data.
type Server struct {
	// Address is the host and port that clients connect to.
	Address string
	// Setting is the value of Hoptrail's flag for this server.
	Setting string

	dir     string
	zone    string
	command []string
}

// Start starts the server unless it is running, and waits until it takes connections.
func (s *Server) Start() error {
	if !running(s.dir) {
		if err := s.launch(); err != nil {
			return err
		}
	}
	for deadline := time.Now().Add(3 * time.Minute); running(s.dir) && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if conn, err := net.Dial("tcp", s.Address); err == nil {
			return conn.Close()
		}
	}
	output, err := os.ReadFile(filepath.Join(s.dir, "output.log"))
	return errors.Join(fmt.Errorf("the server in %s did not start:\n%s", s.dir, output[max(0, len(output)-3000):]), err)
}

func (s *Server) launch() error {
	output, err := os.OpenFile(filepath.Join(s.dir, "output.log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer output.Close()
	// The server inherits the lock on this file and holds it for its life. So a process id that the system has
	// since given to another program is never signalled.
	pidFile, err := os.Create(filepath.Join(s.dir, "pid"))
	if err != nil {
		return err
	}
	defer pidFile.Close()
	if err := syscall.Flock(int(pidFile.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	cmd := exec.Command(s.command[0], s.command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = s.dir, output, output, []*os.File{pidFile}
	cmd.Env = append(os.Environ(), "TZ="+s.zone)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // Only reaps the process; a failed start shows in its output.
	_, err = fmt.Fprint(pidFile, cmd.Process.Pid)
	return err
}

// Kill ends the server with SIGKILL, if it is running.
func (s *Server) Kill() error { return end(s.dir, syscall.SIGKILL) }

// Stop shuts down the server that keeps its files in dir, if it is running.
func Stop(dir string) error {
	if end(dir, syscall.SIGTERM) == nil {
		return nil
	}
	return end(dir, syscall.SIGKILL)
}

// Freeze suspends the server until it is killed. It still takes connections, and answers none.
func (s *Server) Freeze() error { return send(s.dir, syscall.SIGSTOP) }

func send(dir string, signal syscall.Signal) error {
	if !running(dir) {
		return nil
	}
	text, readErr := os.ReadFile(filepath.Join(dir, "pid"))
	pid, err := strconv.Atoi(string(text))
	if err != nil {
		return errors.Join(readErr, err)
	}
	return syscall.Kill(pid, signal)
}

func end(dir string, signal syscall.Signal) error {
	if err := send(dir, signal); err != nil {
		return err
	}
	for deadline := time.Now().Add(30 * time.Second); running(dir); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("the server in %s does not end", dir)
		}
	}
	return nil
}

func running(dir string) bool {
	lock := flock.New(filepath.Join(dir, "pid"))
	defer lock.Close()
	free, err := lock.TryLock()
	return err == nil && !free
}

// newServer chooses the address of the server in dir.
func newServer(dir string, options Options) (s *Server, port string, err error) {
	s = &Server{dir: dir, zone: options.Zone}
	if s.zone == "" {
		s.zone = "UTC"
	}
	if s.Address, err = s.reserve("address"); err != nil {
		return nil, "", err
	}
	_, port, err = net.SplitHostPort(s.Address)
	return s, port, err
}

// reserve returns a loopback address, the same one for as long as the server's folder lasts.
func (s *Server) reserve(name string) (string, error) {
	if address, err := os.ReadFile(filepath.Join(s.dir, name)); err == nil {
		return string(address), nil
	}
	address, err := harness.FreeAddress()
	return address, errors.Join(err, write(s.dir, name, address))
}

// initialize runs a command that makes the data folder, unless it is there.
func (s *Server) initialize(command ...string) error {
	data := filepath.Join(s.dir, "data")
	if _, err := os.Stat(data); err == nil {
		return nil
	}
	if err := run(s.dir, command...); err != nil {
		return errors.Join(err, os.RemoveAll(data))
	}
	return nil
}
