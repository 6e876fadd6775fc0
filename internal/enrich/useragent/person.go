package useragent

import (
	"regexp"
	"strings"
)

var (
	engines = []string{"webkit", "gecko", "khtml", "trident", "presto", "msie", "netfront", "safari/", "firefox/"}
	// personalSystems leaves out a bare "Linux", which libraries on servers report too.
	personalSystems = []string{
		"android", "iphone", "ipad", "ipod", "ios ", "ios/", "(ios", "watchos", "watch os", "darwin/", "macintosh", "mac os", "macbook",
		"windows ", "(windows/", "(windows;", "(win7", "(win8", "(win10", "(win11", "x11;", "amiga", "beos", "risc os",
		"midp", "wap/", "up.link", "docomo/", "symbian", "blackberry", "nokia",
	}
	// personalPrograms are the browsers, players and mail programs that may name no engine and no system.
	personalPrograms = []string{
		"opera", "ucweb", "browse", "lynx/", "links (", "elinks", "w3m/", "dillo", "netsurf", "[fban/",
		"player", "itunes/", "vlc/", "outlook", "microsoft office/",
	}

	// bareDesktop is a desktop platform that one product follows. Since "Mozilla/5.0", desktop browsers name an engine.
	bareDesktop = regexp.MustCompile(`^mozilla/5\.0 \((windows nt|macintosh|x11)[^)]*\) [a-z]+/[0-9.]+$`)
)

// browserShaped reports whether an agent names an engine, a program for people, or something that people hold or sit at.
func browserShaped(lower string) bool {
	if containsAny(lower, personalPrograms) || containsAny(lower, appliances) {
		return true
	}
	engine, system := containsAny(lower, engines), containsAny(lower, personalSystems)
	if !strings.HasPrefix(lower, "mozilla") {
		return engine || system
	}
	_, platform, bracketed := strings.Cut(lower, "(")
	if engine {
		// Some proxies and logs strip the brackets.
		return bracketed || system
	}
	// Browsers older than the engines' names give several details of their platform.
	return strings.Contains(platform, ";") && !bareDesktop.MatchString(lower)
}

// openToAdditions reports whether others than the browser's maker add what they like to this kind of agent: apps to
// their web views, makers to televisions and consoles, and installed software to Internet Explorer.
func openToAdditions(lower string) bool {
	_, afterBuild, apple := strings.Cut(lower, "like gecko) mobile/")
	inApp := strings.Contains(lower, "; wv)") || apple && !strings.Contains(afterBuild, "safari/") || apps.find(lower) != ""
	return inApp || containsAny(lower, appliances) || strings.Contains(lower, ".net clr") || strings.Contains(lower, "iemobile/")
}
