package transfer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
)

// ourNames gives our names for the systems and browsers that other products call otherwise, by their plainName.
var ourNames = map[string]string{
	"macos": "macOS", "macosx": "macOS", "osx": "macOS", "ios": "iOS", "ipados": "iOS", "chromeos": "ChromeOS", "chromiumos": "ChromeOS",
	"ubuntu": "Linux", "debian": "Linux", "fedora": "Linux",
	"mobilesafari": "Safari", "mobilechrome": "Chrome", "chromemobile": "Chrome", "mobilefirefox": "Firefox", "firefoxmobile": "Firefox",
	"microsoftedge": "Edge", "ie": "Internet Explorer", "samsungbrowser": "Samsung Internet", "chromewebview": "Android WebView",
}

// describeClient gives a click that has no user agent the device, system, browser and app that its row names.
func (row *clickRow) describeClient(c *clickstore.Click) {
	if device := strings.ToLower(row.known("device")); slices.Contains([]string{useragent.Desktop, useragent.Mobile, useragent.Tablet}, device) {
		c.Device = device
	} else if device != "" {
		c.Device = useragent.Other
	}
	name := func(field string) string {
		given := enrich.Text(row.known(field), enrich.MaxText)
		return cmp.Or(ourNames[plainName(given)], given)
	}
	c.OS, c.Browser, c.App = name("os"), name("browser"), name("app")
}
