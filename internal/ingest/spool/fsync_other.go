//go:build !linux

package spool

import "os"

func fsync(file *os.File) error { return file.Sync() }
