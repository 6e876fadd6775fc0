package spool

import (
	"os"
	"syscall"
	_ "unsafe" // For go:linkname.
)

// fsync is file.Sync, except that other goroutines get the processor at once. Go takes 10 to 20 ms to notice that a
// call blocks, and with one processor every visitor would wait that long, once a second.
func fsync(file *os.File) error {
	errno := syscall.EINTR
	for errno == syscall.EINTR {
		errno = blockingFsync(file.Fd())
	}
	if errno != 0 {
		return &os.PathError{Op: "sync", Path: file.Name(), Err: errno}
	}
	return nil
}

// The stack must not grow between the two calls to the runtime.
//
//go:nosplit
//go:norace
func blockingFsync(fd uintptr) syscall.Errno {
	entersyscallblock()
	_, _, errno := syscall.RawSyscall(syscall.SYS_FSYNC, fd, 0, 0)
	exitsyscall()
	return errno
}

// Go keeps these two for outside callers: see https://go.dev/issue/67401.

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()
