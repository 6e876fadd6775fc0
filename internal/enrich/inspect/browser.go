package inspect

import (
	"slices"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// oldAfter is the age from which a browser that updates itself is a sign.
const oldAfter = 4 * 365 * 24 * time.Hour

// engine is a line of browser versions.
type engine struct {
	// mark comes before the version in an agent.
	mark string
	// fetchMode is the first version that always sends Sec-Fetch-Mode.
	fetchMode int
	// From the version monthly, which came out on monthlySince, there have been about twelve a year. Before it there
	// were about eight. It is 0 for a browser that does not update itself.
	monthly      int
	monthlySince time.Time
	// final are the last versions for systems that people still use, such as Windows 7.
	final []int
}

var (
	chromium = &engine{"Chrome/", 76, 94, time.Date(2021, 9, 21, 0, 0, 0, 0, time.UTC), []int{103, 109, 116, 128, 138}}
	engines  = map[string]*engine{
		"Chrome": chromium, "Edge": chromium,
		"Firefox": {"Firefox/", 90, 72, time.Date(2020, 1, 7, 0, 0, 0, 0, time.UTC), []int{78, 115}},
		"Safari":  {mark: "Version/", fetchMode: 17},
	}
)

// released estimates when a version came out. It is never more than a few weeks early, which is little beside oldAfter.
func (e *engine) released(version int) time.Time {
	days := 31
	if version < e.monthly {
		days = 42
	}
	return e.monthlySince.AddDate(0, 0, days*(version-e.monthly))
}

// Claims is what follows from a User-Agent header alone, and so can be kept for the next request with that header.
type Claims struct {
	// oldFrom is when the browser comes to be out of date. It is zero for one that never does.
	oldFrom        time.Time
	sendsFetchMode bool
	preloader      bool
}

// ClaimsOf reads a header, given what it says of its sender.
func ClaimsOf(header string, agent useragent.Info) Claims {
	claims := Claims{preloader: strings.Contains(header, "thirdLandingPageFeInfra")}
	line := engines[agent.Browser]
	if line == nil || agent.App != "" {
		return claims
	}
	version := numberAfter(header, line.mark)
	claims.sendsFetchMode = version >= line.fetchMode
	// Phones and Chromebooks stop getting updates while they are still in use.
	if line.monthly > 0 && version > 0 && agent.Device == useragent.Desktop && agent.OS != "ChromeOS" && !slices.Contains(line.final, version) {
		claims.oldFrom = line.released(version).Add(oldAfter)
	}
	return claims
}

// signs judges a browser at the time of the click, so that an old log is not full of old browsers.
func (c *Claims) signs(e *click.Event) sign.Set {
	return when(!c.oldFrom.IsZero() && e.Time.After(c.oldFrom), sign.OldBrowser) |
		when(c.sendsFetchMode && e.Facts.Has(click.NoFetchMode), sign.NoFetchMode) |
		when(c.preloader, sign.Preloader)
}

// numberAfter returns the number of up to four digits that follows a mark, or 0.
func numberAfter(text, mark string) int {
	_, rest, _ := strings.Cut(text, mark)
	number := 0
	for i := 0; i < min(len(rest), 4) && '0' <= rest[i] && rest[i] <= '9'; i++ {
		number = number*10 + int(rest[i]-'0')
	}
	return number
}
