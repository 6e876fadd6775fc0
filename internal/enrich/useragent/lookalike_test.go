package useragent

import "testing"

func TestBrowsersAndAppsAreNotTakenForWhatTheyMention(t *testing.T) {
	const (
		android = "Mozilla/5.0 (Linux; Android 14; Tern 4)" + webKit + "Chrome/123.0.0.0 "
		apple   = " like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148 "
	)
	for header, want := range map[string]Info{
		android + "UCMobile/14.5 Mobile Safari/537.36":                                {Device: Mobile, OS: "Android", Browser: "UC Browser"},
		android + "YaSearchBrowser/24.1 Mobile Safari/537.36":                         {Device: Mobile, OS: "Android", Browser: "Yandex Browser"},
		android + "Mobile Safari/537.36 Outlook-iOS-Android/1.0":                      {Device: Mobile, OS: "Android", Browser: "Chrome", App: "Outlook"},
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_5" + apple + "Outlook-iOS-Android/1.0": {Device: Mobile, OS: "iOS", Browser: "Safari", App: "Outlook"},
		"Mozilla/5.0 (iPad; CPU OS 18_5" + apple + "Outlook-iOS-Android/1.0":          {Device: Tablet, OS: "iOS", Browser: "Safari", App: "Outlook"},
	} {
		if got := NewParser().Parse(header); got.Device != want.Device || got.OS != want.OS || got.Browser != want.Browser || got.App != want.App {
			t.Errorf("%s\n got %+v\nwant %+v", header, got, want)
		}
	}
}
