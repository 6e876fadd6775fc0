package harness

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
)

// Disk is a small file system that really fills up. It is a tmpfs in a mount namespace, so it needs Linux but not root.
// Its files last through restarts of the process that uses it.
type Disk struct {
	// Data is the path by which a test reaches the process's data folder. The process itself still uses Process.Data.
	Data string

	// holder keeps the namespace alive until its input closes, which also happens if the test crashes.
	holder *exec.Cmd
	input  io.Closer
}

// NewDisk puts the data folder of a process that has not started yet on a disk of so many bytes. The process's output
// stays on the ordinary disk.
func NewDisk(p *Process, size int64) (*Disk, error) {
	if err := os.MkdirAll(p.Data, 0o700); err != nil {
		return nil, err
	}
	const script = `exec 2>&1; mount -t tmpfs -o "size=$1,mode=700" small "$2" && echo mounted && exec cat`
	holder := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", strconv.FormatInt(size, 10), p.Data)
	input, inputErr := holder.StdinPipe()
	output, outputErr := holder.StdoutPipe()
	holder.Stderr = holder.Stdout
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err := holder.Start(); err != nil {
		return nil, err
	}
	pid := strconv.Itoa(holder.Process.Pid)
	d := &Disk{Data: filepath.Join("/proc", pid, "root", p.Data), holder: holder, input: input}
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "mounted\n" {
		return nil, errors.Join(fmt.Errorf("mount a small disk, which needs user namespaces: %s", line), d.Close())
	}
	p.Wrapper = slices.Concat([]string{"nsenter", "--target", pid, "--user", "--mount", "--preserve-credentials"}, p.Wrapper)
	return d, nil
}

// SmallDisk is NewDisk for a test, which removes the disk at its end.
func SmallDisk(t testing.TB, p *Process, size int64) *Disk {
	t.Helper()
	d, err := NewDisk(p, size)
	Must(t, err)
	t.Cleanup(func() { Must(t, d.Close()) })
	return d
}

func (d *Disk) ballast() string { return filepath.Join(d.Data, "ballast") }

// Fill takes all the free space but for leave bytes. A process that deletes a file gains that room; call Fill again to
// take it too.
func (d *Disk) Fill(leave int64) error {
	ballast, err := os.OpenFile(d.ballast(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer ballast.Close()
	// The room to leave is never taken, not even for a moment.
	for block := make([]byte, 1<<20); ; {
		var disk syscall.Statfs_t
		if err := syscall.Statfs(d.Data, &disk); err != nil {
			return err
		}
		excess := int64(disk.Bavail)*int64(disk.Bsize) - leave //nolint:unconvert // Bsize's type depends on the system.
		if excess <= 0 {
			return nil
		}
		if _, err := ballast.Write(block[:min(excess, int64(len(block)))]); err != nil && !errors.Is(err, syscall.ENOSPC) {
			return err
		}
	}
}

// Free gives back all that Fill took.
func (d *Disk) Free() error { return os.RemoveAll(d.ballast()) }

// Close removes the disk, with its files, once no process runs on it.
func (d *Disk) Close() error { return errors.Join(d.input.Close(), d.holder.Wait()) }
