package demo

// The agents of people's devices.
const (
	webKit      = " AppleWebKit/537.36 (KHTML, like Gecko) "
	iPhoneView  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148"
	androidView = "Mozilla/5.0 (Linux; Android 15; Pixel 9 Build/AP4A; wv)" + webKit + "Version/4.0 Chrome/141.0.0.0 Mobile Safari/537.36"
	harmonyView = "Mozilla/5.0 (Phone; OpenHarmony 5.0)" + webKit + "Chrome/114.0.0.0 Safari/537.36 ArkWeb/4.1.6.1 Mobile"

	iPhone        = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"
	iPad          = "Mozilla/5.0 (iPad; CPU OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"
	android       = "Mozilla/5.0 (Linux; Android 10; K)" + webKit + "Chrome/141.0.0.0 Mobile Safari/537.36"
	androidTablet = "Mozilla/5.0 (Linux; Android 10; K)" + webKit + "Chrome/141.0.0.0 Safari/537.36"
	samsung       = "Mozilla/5.0 (Linux; Android 10; K)" + webKit + "SamsungBrowser/28.0 Chrome/130.0.0.0 Mobile Safari/537.36"
	windows       = "Mozilla/5.0 (Windows NT 10.0; Win64; x64)" + webKit + "Chrome/141.0.0.0 Safari/537.36"
	edge          = windows + " Edg/141.0.0.0"
	opera         = windows + " OPR/122.0.0.0"
	macChrome     = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)" + webKit + "Chrome/141.0.0.0 Safari/537.36"
	macSafari     = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Safari/605.1.15"
	firefox       = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:143.0) Gecko/20100101 Firefox/143.0"
	linux         = "Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0"
	chromebook    = "Mozilla/5.0 (X11; CrOS x86_64 14541.0.0)" + webKit + "Chrome/141.0.0.0 Safari/537.36"
)

var (
	anyDevice = ranked(iPhone, windows, android, macChrome, macSafari, edge, samsung, firefox, iPad, androidTablet, linux, opera, chromebook)
	desks     = ranked(macChrome, windows, iPhone, linux, macSafari, firefox, android, edge)
	phones    = ranked(iPhone, android, samsung)
	weChat    = ranked(androidView+" MicroMessenger/8.0.61", iPhoneView+" MicroMessenger/8.0.61", harmonyView+" MicroMessenger/8.0.12")

	// crawlers come to any link. Beside them, each outlet has its own previews or scanners.
	crawlers = ranked(
		"Mozilla/5.0 (compatible; Googlebot/2.1)", "Mozilla/5.0 (compatible; bingbot/2.0)", "Mozilla/5.0 (compatible; GPTBot/1.2)",
		"WhatsApp/2.25.1 A", "Slackbot-LinkExpanding 1.0", "curl/8.14.1", "python-requests/2.32.4", "Mozilla/5.0 (compatible; ClaudeBot/1.0)",
		"Mozilla/5.0 (compatible; AhrefsBot/7.0)", "TelegramBot (like TwitterBot)", "Mozilla/5.0 (compatible; UptimeRobot/2.0)",
		"Mozilla/5.0 (X11; Linux x86_64)"+webKit+"HeadlessChrome/141.0.0.0 Safari/537.36", "",
	)
)

// outlet is where a link is published, which decides what its visitors look like.
type outlet struct {
	name           string
	source, medium string
	agents         choice[string]
	referrers      choice[string]
	// bot is the outlet's own, and botShare the part of all requests that bots make.
	bot      string
	botShare float64
	printed  bool
}

func inApp(mark string) choice[string] { return ranked(iPhoneView+" "+mark, androidView+" "+mark) }

var (
	email = &outlet{
		name: "e-mail", source: "newsletter", medium: "email", agents: anyDevice, bot: "Mozilla/5.0 (compatible; Proofpoint URL Defense)", botShare: 0.2,
		referrers: ranked("", "https://mail.google.com/", "android-app://com.google.android.gm/", "https://outlook.live.com/"),
	}
	instagram = &outlet{
		name: "Instagram", source: "instagram", medium: "social", agents: inApp("Instagram 401.0.0"), bot: "facebookexternalhit/1.1", botShare: 0.05,
		referrers: ranked("https://l.instagram.com/", ""),
	}
	facebookAds = &outlet{
		name: "Facebook ads", source: "facebook", medium: "cpc", agents: inApp("[FBAV/530.0]"), bot: "facebookexternalhit/1.1", botShare: 0.08,
		referrers: ranked("https://m.facebook.com/", "https://l.facebook.com/"),
	}
	linkedIn = &outlet{
		name: "LinkedIn", source: "linkedin", medium: "social", bot: "LinkedInBot/1.0", botShare: 0.1,
		agents: ranked(windows, iPhoneView+" [LinkedInApp]/9.31", macChrome, edge), referrers: ranked("https://www.linkedin.com/", "https://lnkd.in/"),
	}
	x       = &outlet{name: "X", source: "x", medium: "social", agents: anyDevice, referrers: ranked("https://t.co/"), bot: "Twitterbot/1.0", botShare: 0.16}
	youTube = &outlet{name: "YouTube", source: "youtube", medium: "video", agents: anyDevice, referrers: ranked("https://www.youtube.com/", ""), botShare: 0.04}
	tikTok  = &outlet{name: "TikTok", source: "tiktok", medium: "video", agents: inApp("musical_ly_41.0"), referrers: ranked("", "https://www.tiktok.com/"), botShare: 0.03}
	poster  = &outlet{name: "poster", source: "poster", medium: "print", agents: phones, referrers: ranked(""), botShare: 0.01, printed: true}
	forums  = &outlet{
		agents: desks, bot: "Discordbot/2.0", botShare: 0.14,
		referrers: ranked("https://news.ycombinator.com/", "https://www.reddit.com/", "", "https://t.co/", "https://bsky.app/"),
	}
	web = &outlet{agents: anyDevice, botShare: 0.11, referrers: ranked(
		"", "https://www.google.com/", "https://blog.example.org/gear", "https://chatgpt.com/", "https://www.reddit.com/", "https://www.bing.com/",
		"https://trails.example.net/", "https://duckduckgo.com/", "https://www.perplexity.ai/", "https://web.whatsapp.com/", "https://www.pinterest.com/",
	)}

	moments     = &outlet{name: "微信", source: "wechat", medium: "messaging", agents: weChat, referrers: ranked("", "https://mp.weixin.qq.com/"), botShare: 0.03}
	weibo       = &outlet{name: "微博", source: "weibo", medium: "social", agents: inApp("Weibo (weibo__15.9)"), referrers: ranked("https://weibo.com/", ""), bot: "Baiduspider/2.0", botShare: 0.08}
	douyin      = &outlet{name: "抖音", source: "douyin", medium: "video", agents: inApp("aweme_36.0"), referrers: ranked(""), bot: "Bytespider", botShare: 0.06}
	xiaohongshu = &outlet{name: "小红书", source: "xiaohongshu", medium: "social", agents: inApp("xhsdiscover/9.2"), referrers: ranked("https://www.xiaohongshu.com/"), botShare: 0.02}
	storePoster = &outlet{name: "门店海报", source: "poster", medium: "print", agents: weChat, referrers: ranked(""), botShare: 0.01, printed: true}
)
