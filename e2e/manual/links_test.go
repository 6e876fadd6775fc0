// Package manual checks the Markdown pages.
package manual

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	codeSpan  = regexp.MustCompile("``.+?``|`[^`\n]+`")
	// relativeLink captures a file and an anchor. An address with a scheme has a colon, and does not match.
	relativeLink = regexp.MustCompile(`\]\(([^():#]*)(?:#([^()]*))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ +(.+)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	checkout := os.DirFS(harness.Root())
	pages := []string{"README.md", "CONTRIBUTING.md", "NOTICE.md", "dashboard/README.md"}
	harness.Must(t, fs.WalkDir(checkout, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, name)
		}
		return err
	}))
	for _, page := range pages {
		for _, link := range brokenLinks(t, checkout, page) {
			t.Errorf("%s has a broken link to %s", page, link)
		}
	}
}

func TestAMissingFileOrHeadingIsABrokenLink(t *testing.T) {
	files := fstest.MapFS{
		"a/page.md": {Data: []byte("# Top\n[1](#top) [2](../b.md#the-visitors-id-1) [3](https://example.com/x) `[4](code)`\n" +
			"[5](b.md) [6](#gone) [7](../b.md#comment)")},
		"b.md": {Data: []byte("## The visitor's `id`\n## The visitor's `id`\n```sh\n# comment\n```\n")},
	}
	harness.Equal(t, "broken links", brokenLinks(t, files, "a/page.md"), []string{"b.md", "#gone", "../b.md#comment"})
}

func brokenLinks(t *testing.T, files fs.FS, page string) (broken []string) {
	for _, link := range relativeLink.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, files, page), ""), -1) {
		target, anchor := page, link[2]
		if link[1] != "" {
			target = path.Join(path.Dir(page), link[1])
		}
		_, err := fs.Stat(files, target)
		if err != nil || anchor != "" && !slices.Contains(anchors(prose(t, files, target)), anchor) {
			broken = append(broken, strings.Trim(link[0], "]()"))
		}
	}
	return broken
}

func prose(t *testing.T, files fs.FS, page string) string {
	text, err := fs.ReadFile(files, page)
	harness.Must(t, err)
	return codeBlock.ReplaceAllString(string(text), "")
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (names []string) {
	seen := map[string]int{}
	for _, h := range heading.FindAllStringSubmatch(text, -1) {
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprintf("%s-%d", name, seen[name]-1)
		}
		names = append(names, name)
	}
	return names
}
