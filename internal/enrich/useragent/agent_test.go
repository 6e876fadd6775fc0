package useragent

import (
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	webKit      = " AppleWebKit/537.36 (KHTML, like Gecko) "
	windows     = "Mozilla/5.0 (Windows NT 10.0; Win64; x64)" + webKit + "Chrome/141.0.0.0 Safari/537.36"
	androidView = "Mozilla/5.0 (Linux; Android 15; Pixel 9 Build/AP4A; wv)" + webKit + "Version/4.0 Chrome/141.0.0.0 Mobile Safari/537.36"
	iPhoneStart = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
	iPhoneView  = iPhoneStart + "Mobile/15E148"
)

func android(model, rest string) string {
	return "Mozilla/5.0 (Linux; Android 14; " + model + ")" + webKit + rest
}

func TestPeopleAreReportedUnderTheirOwnDeviceBrowserAndApp(t *testing.T) {
	person := func(device, os, browser, app string) Info {
		return Info{Device: device, OS: os, Browser: browser, App: app}
	}
	for header, want := range map[string]Info{
		windows:                    person(Desktop, "Windows", "Chrome", ""),
		windows + " Edg/141.0.0.0": person(Desktop, "Windows", "Edge", ""),
		windows + " OPR/122.0.0.0": person(Desktop, "Windows", "Opera", ""),
		"Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0":                                        person(Desktop, "Linux", "Firefox", ""),
		"Mozilla/5.0 (X11; CrOS x86_64 16000.0.0)" + webKit + "Chrome/141.0.0.0 Safari/537.36":                                  person(Desktop, "ChromeOS", "Chrome", ""),
		"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Safari/605.1.15": person(Desktop, "macOS", "Safari", ""),
		"Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 6.1; Trident/4.0; .NET CLR 3.5; Tablet PC 2.0)":                          person(Desktop, "Windows", "Internet Explorer", ""),
		"Lynx/2.9.2 libwww-FM/2.14": person(Other, "", "Lynx", ""),

		iPhoneStart + "Version/18.5 Mobile/15E148 Safari/604.1":                                                                          person(Mobile, "iOS", "Safari", ""),
		iPhoneStart + "CriOS/141.0.1 Mobile/15E148 Safari/604.1":                                                                         person(Mobile, "iOS", "Chrome", ""),
		"Mozilla/5.0 (iPad; CPU OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1": person(Tablet, "iOS", "Safari", ""),
		android("K", "Chrome/141.0.0.0 Mobile Safari/537.36"):                                                                            person(Mobile, "Android", "Chrome", ""),
		android("K", "Chrome/141.0.0.0 Safari/537.36"):                                                                                   person(Tablet, "Android", "Chrome", ""),
		android("SM-S931B", "SamsungBrowser/28.0 Chrome/130.0.0.0 Mobile Safari/537.36"):                                                 person(Mobile, "Android", "Samsung Internet", ""),
		android("CUBOT KingKong 9", "Chrome/141.0.0.0 Mobile Safari/537.36"):                                                             person(Mobile, "Android", "Chrome", ""),
		android("BRAVIA 4K", "Chrome/141.0.0.0 Safari/537.36"):                                                                           person(Other, "Android", "Chrome", ""),
		"Mozilla/5.0 (Android 15; Tablet; rv:143.0) Gecko/143.0 Firefox/143.0":                                                           person(Tablet, "Android", "Firefox", ""),

		androidView + " MicroMessenger/8.0.61 NetType/WIFI Language/zh_CN": person(Mobile, "Android", "Android WebView", "WeChat"),
		iPhoneView + " MicroMessenger/8.0.61 wxwork/4.1.0":                 person(Mobile, "iOS", "Safari", "WeCom"),
		iPhoneView + " Weibo (iPhone17,1__weibo__15.9__iphone__os18.5)":    person(Mobile, "iOS", "Safari", "Weibo"),
		iPhoneView + " aweme_36.0.0 JsSdk/2.0":                             person(Mobile, "iOS", "Safari", "Douyin"),
		iPhoneView + " Instagram 401.0.0 (iPhone17,1; iOS 18_5; en_US)":    person(Mobile, "iOS", "Safari", "Instagram"),
		androidView + " [FB_IAB/FB4A;FBAV/530.0.0;]":                       person(Mobile, "Android", "Android WebView", "Facebook"),
		iPhoneView + " [LinkedInApp]/9.31":                                 person(Mobile, "iOS", "Safari", "LinkedIn"),
		androidView + " ReceiptScanner/3.1 shop.example.com":               person(Mobile, "Android", "Android WebView", ""),
	} {
		if got := NewParser().Parse(header); got != want {
			t.Errorf("%s\n got %+v\nwant %+v", header, got, want)
		}
	}
}

func TestBotsGetANameAndAReason(t *testing.T) {
	for header, want := range map[string][2]string{
		"":                              {Unnamed, ReasonNoAgent},
		"curl/8.14.1":                   {"curl", ReasonLibrary},
		"python-httpx/0.28.1":           {"Python", ReasonLibrary},
		"WhatsApp/2.25.30 A":            {"WhatsApp", ReasonPreview},
		"Slackbot-LinkExpanding 1.0":    {"Slack", ReasonPreview},
		"TelegramBot (like TwitterBot)": {"Telegram", ReasonPreview},
		windows + " facebookexternalhit/1.1 Facebot Twitterbot/1.0":      {"iMessage", ReasonPreview},
		androidView + " (compatible; Googlebot/2.1)":                     {"Googlebot", ReasonSearch},
		"Mozilla/5.0 (compatible; GPTBot/1.3)":                           {"GPTBot", ReasonAI},
		strings.Replace(windows, "Chrome", "HeadlessChrome", 1):          {"Headless Chrome", ReasonHeadless},
		"Mozilla/4.0 (compatible; ms-office; MSOffice 16)":               {"Microsoft Office", ReasonScanner},
		"Mozilla/5.0 (compatible; Quillfeather/2.0)":                     {"Quillfeather", ReasonDeclared},
		"Mozilla/5.0 (compatible; MarmotBot/1.0; +https://example.com/)": {"MarmotBot", ReasonDeclared},
		"Heron/1.0 (+https://example.com/bot.html)":                      {"Heron", ReasonDeclared},
		windows + " PriceMonitor/4":                                      {"PriceMonitor", ReasonDeclared},
		windows + " (lapwing@example.org)":                               {"lapwing", ReasonDeclared},
		"Thistle/0.3":                                                    {"Thistle", ReasonNotBrowser},
		"Mozilla/5.0":                                                    {Unnamed, ReasonNotBrowser},
	} {
		if got := NewParser().Parse(header); got != (Info{Device: Other, Bot: want[0], BotReason: want[1]}) {
			t.Errorf("%s\n got %+v\nwant %v", header, got, want)
		}
	}
}

func FuzzAnyHeaderGivesShortValidText(f *testing.F) {
	for _, seed := range []string{windows + strings.Repeat("é", 1500), "\xff\x00bot", "İİİİ crawl", "Mozilla/5.0 (", strings.Repeat("browser", 200), "Android 1; x"} {
		f.Add(seed)
	}
	parser := NewParser()
	f.Fuzz(func(t *testing.T, header string) {
		info := parser.Parse(header)
		if info.Device == "" || (info.Bot == "") != (info.BotReason == "") {
			t.Fatalf("%+v", info)
		}
		for _, text := range []string{info.OS, info.Browser, info.App, info.Bot} {
			if !utf8.ValidString(text) || len(text) > maxName || strings.Contains(text, "\x00") {
				t.Fatalf("%q", text)
			}
		}
	})
}

func BenchmarkUncachedAgent(b *testing.B) {
	for b.Loop() {
		parse(androidView + " Instagram 401.0.0 Android (35/15; 420dpi; 1080x2424; Google/google; Pixel 9; tokay; en_GB)")
	}
}
