package useragent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// The reasons for calling a request a bot's. They are stored with clicks, so they never change.
const (
	ReasonPreview  = "link_preview"
	ReasonSearch   = "search_engine"
	ReasonAI       = "ai_crawler"
	ReasonScanner  = "security_scanner"
	ReasonMonitor  = "monitor"
	ReasonHeadless = "headless_browser"
	ReasonLibrary  = "http_library"
	// ReasonDeclared is for an agent that describes a program, or says where to complain about it.
	ReasonDeclared   = "declared_bot"
	ReasonNotBrowser = "not_a_browser"
	ReasonNoAgent    = "no_agent"
	// ReasonHead is for a HEAD request, which no person's navigation is. Parse never gives it.
	ReasonHead = "head_request"
)

// Unnamed is the name of a bot that gives none.
const Unnamed = "Unknown"

var (
	botWords = []string{"crawl", "spider", "scraper", "headless", "+http"}
	webMarks = []string{"http:", "https:", "www."}
	// jobWords also occur in the names of apps, add-ons and devices, so they do not count in an agent that is open to those.
	jobWords = []string{
		"scan", "monitor", "preview", "fetch", "check", "validat", "uptime", "synthetic", "archiv", "index", "screenshot",
		"audit", "probe", "inspect", "analyz", "verif", "render", "finder", "watcher", "security", "agent", "-user/", "google-", "-google",
		"feed", "rss", "proxy", "insight", "optimiz", "webhook", "parser", "seo", "survey", "research", "test",
		"diagnos", "measur", "observ", "downloader", "favicon", "contact", "http client", "httpclient",
	}
	// compatibleBrowsers are the few real ones that say "compatible".
	compatibleBrowsers = []string{"konqueror", "positive/", "opera", "icab", "omniweb", "browse", "netfront", "polaris", "teleca", "amiga"}
	// plainWords say what a bot is, and not which.
	plainWords = []string{"bot", "robot", "crawler", "webcrawler", "spider", "scraper"}
	// usualTokens are in any browser's agent, and so cannot be a bot's name.
	usualTokens = []string{
		"mozilla", "compatible", "applewebkit", "khtml", "like", "gecko", "chrome", "safari", "version", "mobile", "firefox", "msie", "trident",
		"windows", "nt", "win64", "wow64", "x64", "x11", "linux", "x86_64", "macintosh", "intel", "mac", "os", "android", "iphone", "cpu", "rv", "http", "https",
	}

	botWord = regexp.MustCompile(`bots?($|[^a-z])|\bbot`)
	// compatibleSystem is "compatible" followed by Internet Explorer's version or a platform, where a bot puts its name.
	compatibleSystem = regexp.MustCompile(`msie ?[0-9]|compatible; ?([uni];|linux)`)
	// engineNote is a remark inside the engine's fixed phrase, where services that render pages sign.
	engineNote  = regexp.MustCompile(`khtml, like gecko[;,] ?([a-z]+)`)
	hostName    = regexp.MustCompile(`[a-z][0-9]*\.(com|net|org|io|ai|co|info|app|dev|ly|eu|de|fr|ru|uk|nl|jp|cn)($|[ /;),])`)
	mailAddress = regexp.MustCompile(`[a-z]@[a-z][a-z0-9-]*\.[a-z]`)
	// androidModel is chosen by the maker, and may be anything: CUBOT is a brand of phones.
	androidModel = regexp.MustCompile(`android [0-9.]+; ([a-z]{2}[-_][a-z]{2}; )?[^;)]*`)
	token        = regexp.MustCompile(`[A-Za-z0-9][A-Za-z0-9._-]*`)
)

// botOf returns a bot's name and the reason for the verdict, or nothing for a person.
func botOf(header, lower string) (name, reason string) {
	if lower == "" || lower == "-" {
		return Unnamed, ReasonNoAgent
	}
	for _, group := range knownBots {
		if name := group.rules.find(lower); name != "" {
			return name, group.reason
		}
	}
	if strings.HasPrefix(lower, "whatsapp/") {
		return "WhatsApp", ReasonPreview
	}
	if at := declaration(lower); at >= 0 {
		return nameAt(header, at), ReasonDeclared
	}
	if !browserShaped(lower) {
		return nameAt(header, 0), ReasonNotBrowser
	}
	return "", ""
}

// declaration returns where an agent gives itself away as a program, or -1.
func declaration(lower string) int {
	if model := androidModel.FindStringIndex(lower); model != nil {
		lower = lower[:model[0]] + strings.Repeat(" ", model[1]-model[0]) + lower[model[1]:]
	}
	// Instagram repeats the maker's name further on.
	lower = strings.ReplaceAll(lower, "cubot", "     ")
	if word := botWord.FindStringIndex(lower); word != nil {
		return word[0]
	}
	if at := indexAny(lower, botWords); at >= 0 {
		return at
	}
	// Small browsers give their home page too.
	callsItselfBrowser := strings.Contains(lower, " browser")
	if at := indexAny(lower, webMarks); at >= 0 && !callsItselfBrowser {
		return at
	}
	if at := strings.Index(lower, "compatible"); at >= 0 && !containsAny(lower, compatibleBrowsers) && !compatibleSystem.MatchString(lower) {
		return at
	}
	if mail := mailAddress.FindStringIndex(lower); mail != nil {
		return mail[0]
	}
	if openToAdditions(lower) {
		return -1
	}
	if note := engineNote.FindStringSubmatchIndex(lower); note != nil && !slices.Contains(usualTokens, lower[note[2]:note[3]]) {
		return note[2]
	}
	if at := indexAny(lower, jobWords); at >= 0 {
		return at
	}
	if host := hostName.FindStringIndex(lower); host != nil && !callsItselfBrowser {
		return host[0]
	}
	return -1
}

// nameAt returns the word at a position if it can be a name, or else the first word that no browser has.
func nameAt(header string, at int) string {
	var first string
	for _, span := range token.FindAllStringIndex(header, -1) {
		word := strings.TrimRight(header[span[0]:min(span[1], span[0]+maxName)], "._-")
		lower := strings.ToLower(word)
		if len(word) < 2 || slices.Contains(usualTokens, lower) || strings.Trim(word, "0123456789._-") == "" {
			continue
		}
		// In "Example/1.0 (+https://example.com/bot.html)" the name is not the page's.
		inURL := span[0] > 0 && header[span[0]-1] == '/'
		if first == "" && (span[0] == 0 || strings.Contains(header[:span[0]], "compatible")) {
			first = word
		}
		if span[1] <= at {
			continue
		}
		if inURL || slices.Contains(plainWords, lower) {
			return cmp.Or(first, word)
		}
		return word
	}
	return cmp.Or(first, Unnamed)
}
