package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// visitsPerLink is the length of the list of requests that wrk repeats, per link.
const visitsPerLink = 4

func trafficSlug(i int) string { return fmt.Sprintf("t%06d", i) }

func trafficURL(i int) string {
	return fmt.Sprintf("https://shop.example.com/spring/products/%d?ref=short", i)
}

// createTrafficLinks makes the links that writeTraffic's visitors ask for.
func (b *bench) createTrafficLinks(c harness.Client, count int) error {
	for first := 0; first < count; first += 1000 {
		var links []harness.Object
		for i := first; i < min(first+1000, count); i++ {
			links = append(links, harness.Object{"slug": trafficSlug(i), "url": trafficURL(i)})
		}
		if err := b.call(c, http.MethodPost, "/links/batch", harness.Object{"links": links}, nil); err != nil {
			return err
		}
	}
	return nil
}

// writeTraffic writes a file of requests, each ended by a zero byte. Every link is asked for once, and the other
// requests follow Zipf's law. They come from random addresses, with about 2,000 agents; a fifth carry UTM values.
func (b *bench) writeTraffic(links int) (string, error) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	var requests bytes.Buffer
	for i := range links * visitsPerLink {
		link := int(math.Pow(float64(links), random.Float64())) - 1
		if i%visitsPerLink == 0 {
			link = i / visitsPerLink
		}
		query := ""
		if random.IntN(5) == 0 {
			query = "?utm_source=" + pick("newsletter", "instagram", "poster") + "&utm_campaign=" + pick("spring", "summer", "launch")
		}
		fmt.Fprintf(&requests, "GET /%s%s HTTP/1.1\r\nHost: hop.example\r\nUser-Agent: %s\r\nAccept: text/html,*/*;q=0.8\r\nAccept-Language: %s\r\n%s"+
			"X-Forwarded-For: %d.%d.%d.%d\r\n\r\n\x00", trafficSlug(link), query, trafficAgent(random),
			pick("en-US,en;q=0.9", "de-DE,de;q=0.9,en;q=0.8", "zh-CN,zh;q=0.9", "es-MX,es;q=0.9", "ja", "fr-FR,fr;q=0.9"),
			pick("", "", "Referer: https://t.co/\r\n", "Referer: https://www.google.com/\r\n", "Referer: https://news.example.org/2025/story\r\n"),
			1+random.IntN(223), random.IntN(256), random.IntN(256), random.IntN(256))
	}
	path := filepath.Join(b.dir, "requests")
	return path, os.WriteFile(path, requests.Bytes(), 0o600)
}

func trafficAgent(random *rand.Rand) string {
	agents := [...]string{
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/1%02d.0.%d.0 Safari/537.36",
		"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/1%02d.0.%d.0 Mobile Safari/537.36",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/%d.%d Mobile/15E148 Safari/604.1",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 17_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148 MicroMessenger/8.%d.%d",
		"Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:140.0) Gecko/20100101 Firefox/1%02d.%d",
		"Mozilla/5.0 (compatible; Googlebot/%d.%d; +http://www.google.com/bot.html)",
	}
	return fmt.Sprintf(agents[random.IntN(len(agents))], random.IntN(42), random.IntN(8))
}
