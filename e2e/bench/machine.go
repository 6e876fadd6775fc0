package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// serverCore and clientCore are commands that run another on one core. Use them as a harness.Process's Wrapper.
func serverCore() []string { return []string{"taskset", "-c", "0"} }
func clientCore() []string { return []string{"taskset", "-c", strconv.Itoa(runtime.NumCPU() - 1)} }

func hardware() string {
	model, _ := procField("/proc/cpuinfo", "model name") // Some processors give no name.
	memory, _ := procBytes("/proc/meminfo", "MemTotal")
	return fmt.Sprintf("%d cores of %s, %.0f GB of memory, %s/%s, %s", runtime.NumCPU(), model, float64(memory)/1e9, runtime.GOOS, runtime.GOARCH, runtime.Version())
}

// residentMemory returns the bytes that a process holds now.
func residentMemory(pid int) (int64, error) {
	return procBytes(fmt.Sprintf("/proc/%d/status", pid), "VmRSS")
}

// ownMemory is residentMemory without the pages of files, which the kernel can drop.
func ownMemory(pid int) (int64, error) {
	return procBytes(fmt.Sprintf("/proc/%d/status", pid), "RssAnon")
}

// peakMemory returns the most bytes that a process has held.
func peakMemory(pid int) (int64, error) {
	return procBytes(fmt.Sprintf("/proc/%d/status", pid), "VmHWM")
}

// cpuTime returns the processor time that a process has used, in itself and in the kernel.
func cpuTime(pid int) (time.Duration, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	const userField, tick = 11, 10 * time.Millisecond
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	var user, system time.Duration
	_, err = fmt.Sscan(fields[userField]+" "+fields[userField+1], &user, &system)
	return (user + system) * tick, err
}

func procBytes(file, name string) (int64, error) {
	text, err := procField(file, name)
	if err != nil {
		return 0, err
	}
	kilobytes, err := strconv.ParseInt(strings.TrimSuffix(text, " kB"), 10, 64)
	return kilobytes << 10, err
}

func procField(file, name string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(content)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s", file, name)
}
