package link

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// maxAppURLLength is in bytes. Android gets an app's URL and its store's in one header.
const maxAppURLLength = 2000

var (
	androidPackage = regexp.MustCompile(`^[a-zA-Z]\w*(\.[a-zA-Z]\w*)+$`)
	// systemSchemes name no app: with them a phone installs a program, reads its own files or starts any part of any app.
	systemSchemes = []string{"intent", "android-app", "content", "jar", "itms-services"}
)

// OpenApp says which app a link opens on each kind of phone.
type OpenApp struct {
	IOS     *AppTarget `json:"ios,omitempty"`
	Android *AppTarget `json:"android,omitempty"`
}

// AppTarget is a place in an app, and where to get that app.
type AppTarget struct {
	URL      string `json:"url" doc:"Opens the app: a URL with the app's own scheme, or a web address that the app claims." example:"shop://item/42"`
	StoreURL string `json:"store_url,omitempty" doc:"Where a visitor without the app goes. Without it they go to the link's destination."`
	Package  string `json:"package,omitempty" doc:"Android only. With it, no other app can answer the URL." example:"com.example.shop"`
}

// AppFor returns the app that opens for a visitor whom Route has given a target, or nil. A rule beats the app.
func (l *Link) AppFor(os string, t Target) *AppTarget {
	app := l.OpenApp.IOS
	if os == "Android" {
		app = l.OpenApp.Android
	} else if os != "iOS" {
		return nil
	}
	if app == nil || t.Rule != "" && t.Rule != BrokenRule {
		return nil
	}
	return &AppTarget{URL: l.inherit(app.URL), StoreURL: app.StoreURL, Package: app.Package}
}

// URLs returns the URLs of the apps and of their stores.
func (o OpenApp) URLs() []string {
	var urls []string
	for _, app := range []*AppTarget{o.IOS, o.Android} {
		if app != nil {
			urls = append(urls, app.URL, app.StoreURL)
		}
	}
	return urls
}

func cleanOpenApp(p Policy, given OpenApp) (OpenApp, error) {
	ios, err := p.cleanAppTarget(given.IOS, false)
	if err != nil {
		return OpenApp{}, fault.BadField("open_app", "iOS: %v", err)
	}
	android, err := p.cleanAppTarget(given.Android, true)
	if err != nil {
		return OpenApp{}, fault.BadField("open_app", "Android: %v", err)
	}
	return OpenApp{IOS: ios, Android: android}, nil
}

func (p Policy) cleanAppTarget(given *AppTarget, android bool) (*AppTarget, error) {
	refuse := func(format string, args ...any) (*AppTarget, error) {
		return nil, fault.BadField("open_app", format, args...)
	}
	if given == nil || *given == (AppTarget{}) {
		return nil, nil //nolint:nilnil // A link may have no app on a system.
	}
	app := AppTarget{URL: strings.TrimSpace(given.URL), Package: strings.TrimSpace(given.Package)}
	scheme, _, _ := strings.Cut(app.URL, "://")
	switch {
	case schemePattern.FindString(app.URL) != scheme+":":
		return refuse("%.100q is not an app's URL, such as shop://item/42.", given.URL)
	case slices.Contains(systemSchemes, strings.ToLower(scheme)):
		return refuse("The scheme %s: is the system's. Give the app's own.", scheme)
	case android && strings.Contains(app.URL, "#"):
		return refuse("The app's URL cannot have a #, which Android's browsers keep for themselves.")
	case !android && app.Package != "":
		return refuse("Only an Android app has a package.")
	case app.Package != "" && !androidPackage.MatchString(app.Package):
		return refuse("%.100q is not a package's name, such as com.example.shop.", app.Package)
	}
	// Only phones are sent to an app's scheme, so it needs no leave from the operator. A store is always on the web.
	forApp, forStore := p, p
	forApp.Schemes, forStore.Schemes = []string{strings.ToLower(scheme)}, nil
	if store, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(given.StoreURL)), "://"); found && store != "http" && store != "https" {
		return refuse("The store's URL must be a web address, which starts with https://.")
	}
	err := cmp.Or(
		clean(&app.URL, &app.URL, forApp.optionalDestination("open_app")),
		clean(&app.StoreURL, &given.StoreURL, forStore.optionalDestination("open_app")),
	)
	if err == nil && max(len(app.URL), len(app.StoreURL), len(app.Package)) > maxAppURLLength {
		return refuse("The app's URL, the store's and the package may have %d bytes each.", maxAppURLLength)
	}
	return &app, err
}
