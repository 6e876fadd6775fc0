package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

const memoryCap = 512_000_000

// benchMemory puts "serve" through its three heaviest jobs in a cgroup, where the kernel kills it past the cap. The
// process is told nothing, and finds its budget by itself.
func benchMemory(b *bench) error {
	clicks, links, unique := sized(b, 500_000, 10_000_000), sized(b, 50_000, 1_000_000), sized(b, 60_000, 380_000)
	sample, err := sampleFolder(b, clicks)
	if err != nil {
		return err
	}
	wrapper, err := b.capMemory(memoryCap)
	if err != nil {
		return err
	}
	p, err := b.process("serve")
	if err != nil {
		return err
	}
	p.Wrapper = wrapper
	linkFile := filepath.Join(b.dir, "links.csv")
	if err := errors.Join(os.CopyFS(p.Data, os.DirFS(sample)), writeLinkFile(linkFile, links), p.Start(), b.createTrafficLinks(p.Client, 1)); err != nil {
		return err
	}
	for _, job := range []struct {
		what string
		run  func() error
	}{
		{fmt.Sprintf("reports over %d clicks", clicks), func() error { return b.askForAYear(p) }},
		{fmt.Sprintf("%d clicks with five unique 256-byte UTM values", unique), func() error { return b.sendUniqueClicks(p, unique) }},
		{"as many again", func() error { return b.sendUniqueClicks(p, unique) }},
		{fmt.Sprintf("an import of %d links", links), func() error { return b.importInto(p, linkFile, links) }},
		{"the reports again", func() error { return b.askForAYear(p) }},
	} {
		peak, err := peakDuring(p.PID(), job.run)
		b.progress("%s: %s", job.what, showBytes(peak))
		if err != nil {
			output := p.Output()
			return fmt.Errorf("%s: %w\n%s", job.what, err, output[max(0, len(output)-2000):])
		}
		b.report(row{what: "Under a cap of 512 MB, own memory at its peak: " + job.what, figure: showBytes(peak), target: goal("survives", true)})
	}
	return nil
}

// capMemory returns a command that runs another in a new cgroup below this process's own. It needs root and cgroup v1.
func (b *bench) capMemory(limit int) ([]string, error) {
	groups, err := os.ReadFile("/proc/self/cgroup")
	_, own, found := strings.Cut(string(groups), ":memory:")
	if err != nil || !found {
		return nil, cmp.Or(err, errors.New("this benchmark needs the memory controller of cgroup v1"))
	}
	own, _, _ = strings.Cut(own, "\n")
	group, err := os.MkdirTemp(filepath.Join("/sys/fs/cgroup/memory", own), "hoptrail-")
	if err != nil {
		return nil, err
	}
	b.cleanup(func() { _ = os.Remove(group) }) // An empty group that is left over costs nothing.
	wrapper := []string{"sh", "-c", `echo $$ > "$0" && exec "$@"`, filepath.Join(group, "cgroup.procs")}
	return wrapper, os.WriteFile(filepath.Join(group, "memory.limit_in_bytes"), []byte(strconv.Itoa(limit)), 0o600)
}

// peakDuring samples a process's own memory while work runs.
func peakDuring(pid int, work func() error) (peak int64, err error) {
	done := make(chan error)
	go func() { done <- work() }()
	for {
		held, _ := ownMemory(pid) // A process that was killed fails the work.
		peak = max(peak, held)
		select {
		case err := <-done:
			return peak, err
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// askForAYear asks for the analytics page's answers all at once, from rollups and then from raw rows.
func (b *bench) askForAYear(p *harness.Process) error {
	year := "&tz=Asia/Kathmandu&from=" + time.Now().AddDate(-1, 0, 0).Format(time.DateOnly)
	questions := []string{"summary?", "timeseries?interval=day", "breakdown?by=link", "breakdown?by=country", "breakdown?by=referrer", "breakdown?by=utm_source"}
	failures := make([]error, len(questions))
	var readers sync.WaitGroup
	for i, question := range questions {
		readers.Go(func() {
			for _, filter := range []string{"", "&device.not=tablet"} {
				if err := b.call(p.Client, http.MethodGet, "/stats/"+question+year+filter, nil, nil); err != nil {
					failures[i] = err
				}
			}
		})
	}
	readers.Wait()
	return errors.Join(failures...)
}

func (b *bench) sendUniqueClicks(p *harness.Process, clicks int) error {
	const senders = 4
	before, err := p.ReadMetric(b.ctx, "hoptrail_collector_stored_total")
	failures := make([]error, senders)
	var sending sync.WaitGroup
	for i := range senders {
		sending.Go(func() {
			for sent := 0; sent < clicks/senders && failures[i] == nil; sent++ {
				_, failures[i] = p.Do(b.ctx, http.MethodGet, p.LinksURL+"/"+trafficSlug(0)+uniqueQuery(), nil, "User-Agent", harness.Browser)
			}
		})
	}
	sending.Wait()
	if err := cmp.Or(err, errors.Join(failures...)); err != nil {
		return err
	}
	return b.await("the clicks to be stored", 10*time.Minute, time.Second, func() (bool, error) {
		stored, err := p.ReadMetric(b.ctx, "hoptrail_collector_stored_total")
		return int(stored-before) == clicks, err
	})
}

func uniqueQuery() string {
	var query bytes.Buffer
	for _, name := range []string{"?utm_source=", "&utm_medium=", "&utm_campaign=", "&utm_term=", "&utm_content="} {
		query.WriteString(name)
		for range 256 / 16 {
			fmt.Fprintf(&query, "%016x", rand.Uint64())
		}
	}
	return query.String()
}
