package link

import (
	"math/rand/v2"
	"net/url"
	"path"
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

func TestAForwardedPathGoesBelowTheDestinationsOwn(t *testing.T) {
	for _, c := range [][3]string{
		{"https://a.example/docs", "intro", "https://a.example/docs/intro"},
		{"https://a.example/docs/?v=2#top", "a/b/", "https://a.example/docs/a/b/?v=2#top"},
		{"https://a.example", "@b.example", "https://a.example/@b.example"},
		{"https://a.example#/home", "v1.2/a..b/.well-known", "https://a.example/v1.2/a..b/.well-known#/home"},
		{"https://a.example/", "a%2Fb/100%25/说明 <1>?#", "https://a.example/a%2Fb/100%25/%E8%AF%B4%E6%98%8E%20%3C1%3E%3F%23"},
		{"shop://", "item", "shop:///item"},
		{"mailto:a@b.example", "x", "mailto:a@b.example"},
	} {
		clean, ok := CleanPath(c[1])
		if got := AppendPath(c[0], clean); !ok || got != c[2] {
			t.Errorf("%s and %s gave %s, %v", c[0], c[1], got, ok)
		}
	}
}

func TestAPathThatCouldClimbIsNotForwarded(t *testing.T) {
	for _, raw := range []string{
		"..", "a/../../b", "./a", "%2e%2E/a", ".%2e", "..%2fa", "a%2f..%2f..", "%252e%252e/a", "%25%32%65%25%32%65", "..;x/a", "..%3Fa", "..%20/a",
		`..\a`, "%5c", "/b.example", "%2fb.example", "%c0%ae%c0%ae/a", "%u002e%u002e/a", "．．/a", "%EF%BC%8E%EF%BC%8E%EF%BC%8Fa", "‥/a", ".%09./a",
		"a%00", "a%0d%0aSet-Cookie:x", "%25252525252e", strings.Repeat("a", maxPathBytes+1),
	} {
		if clean, ok := CleanPath(raw); ok {
			t.Errorf("%.50s is forwarded as %.50s", raw, clean)
		}
	}
}

func TestNoPathLeavesTheDestinationForABrowserOrAServerThatDecodesItAgain(t *testing.T) {
	pieces := []string{".", ".", "/", "/", "a", "%2e", "%2F", "%25", "2e", "2f", "%", `\`, "%5C", ";", "?", "#", "@", ":", " ", "\t", "%3f"}
	random, forwarded := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		var raw string
		for range 1 + random.IntN(8) {
			raw += pieces[random.IntN(len(pieces))]
		}
		clean, ok := CleanPath(raw)
		if !ok {
			continue
		}
		forwarded++
		u, err := whatwg.Parse(AppendPath("https://a.example/docs?v=1", clean))
		if err != nil || u.Host() != "a.example" || u.Search() != "?v=1" || u.Hash() != "" {
			t.Fatalf("%q leads to %v, %v", raw, u, err)
		}
		for reading, round := u.Pathname(), 0; round < 3 && err == nil; round++ {
			if !strings.HasPrefix(path.Clean(strings.ReplaceAll(reading, `\`, "/"))+"/", "/docs/") {
				t.Fatalf("%q can be read as %s", raw, reading)
			}
			reading, err = url.PathUnescape(reading)
		}
	}
	if forwarded < 1000 {
		t.Errorf("only %d paths were forwarded", forwarded)
	}
}
