package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// transferCost is what one job took, in a serve process that did nothing else.
type transferCost struct {
	time   time.Duration
	memory int64
}

// compareTenfold reports a job against a tenth of it, as medians of three runs. They take turns, so that both meet the
// same moods of the machine.
func (b *bench) compareTenfold(what string, size int, prepare func(size int) (func() (transferCost, error), error)) (err error) {
	sizes := [2]int{size / 10, size}
	var jobs [2]func() (transferCost, error)
	for i, size := range sizes {
		if jobs[i], err = prepare(size); err != nil {
			return err
		}
	}
	var times [2][]time.Duration
	var memories [2][]int64
	for range 3 {
		for i, job := range jobs {
			cost, err := job()
			if err != nil {
				return err
			}
			b.progress(what+": %s, %s", sizes[i], showTime(cost.time), showBytes(cost.memory))
			times[i], memories[i] = append(times[i], cost.time), append(memories[i], cost.memory)
		}
	}
	tenth, whole := transferCost{median(times[0]), median(memories[0])}, transferCost{median(times[1]), median(memories[1])}
	what = fmt.Sprintf(what, size)
	b.report(row{what + ": time", showTime(whole.time), showTime(tenth.time) + " for a tenth", whole.time.Seconds() / tenth.time.Seconds(), atMost(12)})
	b.report(row{what + ": peak memory", showBytes(whole.memory), showBytes(tenth.memory) + " for a tenth", float64(whole.memory) / float64(tenth.memory), atMost(2)})
	return nil
}

func costOf(p *harness.Process, job func() error) (cost transferCost, err error) {
	if cost.time, err = timed(1, job); err != nil {
		return cost, err
	}
	cost.memory, err = peakMemory(p.PID())
	return cost, err
}

func benchImport(b *bench) error {
	return b.compareTenfold("Importing %d links", sized(b, 50_000, 1_000_000), func(links int) (func() (transferCost, error), error) {
		path := filepath.Join(b.dir, fmt.Sprint(links, ".csv"))
		return func() (transferCost, error) { return b.importLinks(path, links) }, writeLinkFile(path, links)
	})
}

// writeLinkFile gives the links scattered slugs, as another shortener's would be.
func writeLinkFile(path string, links int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	fmt.Fprintln(w, "createdAt,shortCode,shortUrl,longUrl,title,tags,visits")
	for i := range links {
		slug, topic := fmt.Sprintf("%08x", uint32(i)*2654435761), listTopics[i%len(listTopics)]
		fmt.Fprintf(w, "%s,%s,https://old.example/%[2]s,https://example.com/%s/%d,The %[3]s page,%[3]s|moved,%[5]d\n",
			time.Unix(1_500_000_000+int64(i)*100, 0).UTC().Format(time.RFC3339), slug, topic, i, i%100)
	}
	return errors.Join(w.Flush(), file.Close())
}

func (b *bench) importLinks(path string, links int) (cost transferCost, err error) {
	p, err := b.process("serve")
	if err != nil {
		return cost, err
	}
	defer os.RemoveAll(p.Data)
	defer p.Kill()
	if err := p.Start(); err != nil {
		return cost, err
	}
	if cost, err = costOf(p, func() error { return b.importInto(p, path, links) }); err != nil {
		return cost, err
	}
	stored, err := b.exportedRows(p, "links")
	if err == nil && stored != int64(links) {
		err = fmt.Errorf("of %d links, %d are stored", links, stored)
	}
	return cost, err
}

func (b *bench) importInto(p *harness.Process, path string, links int) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var report struct{ Created int }
	if err = b.call(p.Client, http.MethodPost, "/imports/links", file, &report); err == nil && report.Created != links {
		err = fmt.Errorf("of %d links, %d were reported as created", links, report.Created)
	}
	return err
}

func benchExport(b *bench) error {
	return b.compareTenfold("Exporting %d clicks", sized(b, 300_000, 10_000_000), func(clicks int) (func() (transferCost, error), error) {
		p, err := b.process("serve")
		if err != nil {
			return nil, err
		}
		data, err := sampleFolder(b, clicks)
		if err != nil {
			return nil, err
		}
		p.Args = append(p.Args, "--data", data)
		return func() (transferCost, error) { return b.exportClicks(p, clicks) }, nil
	})
}

func (b *bench) exportClicks(p *harness.Process, clicks int) (transferCost, error) {
	if err := p.Start(); err != nil {
		return transferCost{}, err
	}
	cost, err := costOf(p, func() error {
		rows, err := b.exportedRows(p, "clicks")
		if err == nil && rows != int64(clicks) {
			err = fmt.Errorf("the export has %d rows for %d clicks", rows, clicks)
		}
		return err
	})
	return cost, errors.Join(err, p.Stop())
}

type lineCounter int64

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

// exportedRows counts the rows of a CSV export as they arrive.
func (b *bench) exportedRows(p *harness.Process, kind string) (int64, error) {
	req, err := http.NewRequestWithContext(b.ctx, http.MethodGet, p.AdminURL+"/api/v1/exports/"+kind, nil)
	if err != nil {
		return 0, err
	}
	req.Header.Set("Authorization", "Bearer "+p.Key)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("export %s: status %d", kind, resp.StatusCode)
	}
	var lines lineCounter
	_, err = io.Copy(&lines, resp.Body)
	return int64(lines) - 1, err
}
