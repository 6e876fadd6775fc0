// Package useragent tells from a User-Agent header what made a request: which device and browser, or which bot and why.
package useragent

import (
	"strings"
	"unicode"

	"github.com/mssola/useragent"

	"github.com/hoptrail/hoptrail/internal/memo"
)

// The classes of device.
const (
	Desktop = "desktop"
	Mobile  = "mobile"
	Tablet  = "tablet"
	Other   = "other"
)

const (
	// MaxAgent is how much of a header is read. In-app browsers, the longest real agents, stay under it.
	MaxAgent = 768
	maxName  = 48
	// CachedAgents bounds a cache to about 10 MB of real agents.
	CachedAgents = 30_000
)

// Info is what an agent says of its sender. Text is valid UTF-8, and empty where the value is unknown.
type Info struct {
	// Device is never empty. It is Other for a bot, whatever the bot poses as.
	Device  string
	OS      string
	Browser string
	// App is the app whose built-in browser made the request.
	App string
	// Bot and BotReason are both set for a bot, and both empty for a person.
	Bot       string
	BotReason string
}

// Parser reads agents, and remembers the latest. It is safe for concurrent use.
type Parser struct{ cache *memo.Table[string, *Info] }

// NewParser returns a parser with an empty cache.
func NewParser() *Parser { return &Parser{memo.New(CachedAgents, parse)} }

// Parse reads a User-Agent header, which may hold any bytes. It keeps no reference to the header.
func (p *Parser) Parse(header string) Info { return *p.cache.Get(header[:min(len(header), MaxAgent)]) }

// Read is Parse for a caller with a cache of its own. The result may refer to the header.
func Read(header string) Info { return *parse(header[:min(len(header), MaxAgent)]) }

func parse(header string) *Info {
	header = strings.TrimSpace(strings.Map(printableASCII, header))
	lower := strings.ToLower(header)
	if name, reason := botOf(header, lower); reason != "" {
		return &Info{Device: Other, Bot: name, BotReason: reason}
	}
	// Outlook sends this word from both systems, so it names neither.
	system := systems.find(strings.Replace(lower, "outlook-ios-android", "", 1))
	info := &Info{OS: system, Browser: browsers.find(lower), App: apps.find(lower)}
	info.Device = deviceOf(lower, info.OS)
	if info.Browser == "" && info.App == "" {
		name, _ := useragent.New(header).Browser()
		info.Browser = name[:min(len(name), maxName)]
	}
	return info
}

// printableASCII makes a header safe to cut anywhere, and keeps its offsets the same in lower case.
func printableASCII(r rune) rune {
	if r < ' ' || r >= unicode.MaxASCII {
		return ' '
	}
	return r
}

func deviceOf(lower, system string) string {
	switch {
	case containsAny(lower, appliances):
		return Other
	case containsAny(lower, tablets) && system != "Windows":
		return Tablet
	case containsAny(lower, phones):
		return Mobile
	}
	switch system {
	case "Android", "HarmonyOS":
		// Their browsers say "Mobile" on phones only. An app's own requests say neither.
		if strings.HasPrefix(lower, "mozilla") {
			return Tablet
		}
		return Mobile
	case "iOS":
		return Mobile
	case "Windows", "macOS", "Linux", "ChromeOS", "BSD":
		return Desktop
	}
	return Other
}

// rule gives a name to the agents that contain any of its lower-case marks.
type rule struct {
	name  string
	marks []string
}

// rules are tried in order, so a product comes before those that it imitates.
type rules []rule

func named(name string, marks ...string) rule { return rule{name, marks} }

func (rs rules) find(lower string) string {
	for _, r := range rs {
		if containsAny(lower, r.marks) {
			return r.name
		}
	}
	return ""
}

func containsAny(lower string, marks []string) bool { return indexAny(lower, marks) >= 0 }

// indexAny returns the position of the first of the marks that occurs, or -1.
func indexAny(lower string, marks []string) int {
	for _, mark := range marks {
		if at := strings.Index(lower, mark); at >= 0 {
			return at
		}
	}
	return -1
}
