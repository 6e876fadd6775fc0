package useragent

import "testing"

const (
	explorerStart = "Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 6.1; Trident/4.0; .NET CLR 3.5.1; "
	television    = "Mozilla/5.0 (Linux armv7l)" + webKit + "Chrome/108.0.0.0 Safari/537.36 HbbTV/1.6.1 "
)

func TestUnusualBrowsersAndAppsCountAsPeople(t *testing.T) {
	for kind, header := range map[string]string{
		"brackets stripped":           "Mozilla/5.0 Linux; Android 13; Tern 4 AppleWebKit/537.36 KHTML, like Gecko Chrome/120.0.0.0 Mobile Safari/537.36",
		"an engine without Mozilla":   "SetTopView/2.0 AppleWebKit/605.1 (Tern; T200; wired)",
		"a Unix browser":              "Wren/0.9 (X11; NetBSD amd64)",
		"an Amiga browser":            "Wren/2.1 (AmigaOS 3.2)",
		"a WAP phone":                 "Tern-T20/1.0 WAP/2.0",
		"a desktop app":               "GameShelf/4.2 (win11 x64)",
		"a watch app":                 "Headlines/3.0 (Watch7,9; watchOS 11.2)",
		"a console without an engine": "Mozilla/5.0 (PlayStation 5 9.1)",
		"a television's model":        television + "(+DRM; Tern; SmartMonitor 32; 1.0;)",
		"an Explorer add-on":          explorerStart + "CouponFinder 2.1; toolbar.example.com)",
		"Office's embedded view":      explorerStart + "ms-office; MSOffice 15)",
		"a browser's home page":       windows + " Wren Browser/3.0 https://example.com/",
		"compatible with a platform":  "Mozilla/5.0 (compatible; Linux aarch64)" + webKit + "Chrome/108.0.0.0 Safari/537.36",
		"Safari in the engine's note": "Mozilla/5.0 (X11; Linux) AppleWebKit/530 (KHTML, like Gecko, Safari/530) Wren/1.1",
	} {
		if got := NewParser().Parse(header); got.Bot != "" {
			t.Errorf("%s: %s\n got %+v", kind, header, got)
		}
	}
}

func TestBotsThatResembleUnusualBrowsersAreStillFound(t *testing.T) {
	for header, want := range map[string]string{
		explorerStart + "MarmotBot/1.0)":                      ReasonDeclared,
		explorerStart + "lapwing@example.org)":                ReasonDeclared,
		television + "MarmotCrawler/2":                        ReasonDeclared,
		windows + " Wren Browser/3.0 (+https://example.com/)": ReasonDeclared,
		windows + " LatencyMeasurement/1":                     ReasonDeclared,
		"Mozilla/5.0 (compatible; MSIE lookalike) Heron/1.0":  ReasonDeclared,

		"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko; Heron) Chrome/141.0.0.0 Safari/537.36": ReasonDeclared,

		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) Heron/1.0":  ReasonNotBrowser,
		"Mozilla/5.0 Chrome/141.0.0.0 Safari/537.36 Heron/1.0": ReasonNotBrowser,
		"heron-sdk/2.4 (Linux x86_64)":                         ReasonNotBrowser,
		"curl/8.14.1 (Windows NT 10.0)":                        ReasonLibrary,
	} {
		if got := NewParser().Parse(header); got.BotReason != want {
			t.Errorf("%s\n got %+v\nwant %s", header, got, want)
		}
	}
}
