package main

import (
	"os"
	"path/filepath"
)

// writeWhole gives a file its name only once it is complete, so that a failure never replaces a good one.
func writeWhole(path string, write func(*os.File) error) error {
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	if err := write(partial); err != nil {
		return err
	}
	if err := partial.Sync(); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}
