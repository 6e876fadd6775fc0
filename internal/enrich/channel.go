package enrich

import (
	"cmp"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// The channels. They are stored with clicks, so they never change.
const (
	channelDirect    = "direct"
	channelSearch    = "search"
	channelSocial    = "social"
	channelVideo     = "video"
	channelEmail     = "email"
	channelMessaging = "messaging"
	channelAI        = "ai"
	channelPaid      = "paid"
	channelAffiliate = "affiliate"
	channelQR        = "qr"
	channelReferral  = "referral"
)

var (
	// mediums are the usual values of utm_medium.
	mediums = byWord(map[string]string{
		channelPaid:      "cpc ppc cpm cpv cpa paid paid_social paid-social paidsocial paid_search paid-search paidsearch display banner ad ads retargeting",
		channelEmail:     "email e-mail e_mail mail newsletter edm",
		channelSocial:    "social social-media social_media organic_social social-network influencer",
		channelMessaging: "sms chat messaging message im push",
		channelVideo:     "video",
		channelSearch:    "organic search seo",
		channelAffiliate: "affiliate affiliates partner",
		channelQR:        "qr qrcode qr_code qr-code",
		channelReferral:  "referral",
	})
	// sites are hosts, with their subdomains, and brands, which stand for a site under any ending. In lower case, the
	// names of in-app browsers and the usual values of utm_source are such brands too.
	sites = byWord(map[string]string{
		channelSearch: "google bing baidu duckduckgo yahoo yandex ecosia qwant startpage kagi sogou naver seznam search.brave.com so.com sm.cn",
		channelSocial: "facebook fb instagram ig threads x twitter t.co linkedin lnkd.in reddit pinterest snapchat tumblr quora vk bsky bluesky mastodon " +
			"weibo t.cn zhihu xiaohongshu douban toutiao tieba.baidu.com news.ycombinator.com producthunt",
		channelVideo: "youtube youtu.be vimeo twitch tiktok douyin kuaishou bilibili",
		channelEmail: "email newsletter mailchimp gmail outlook thunderbird outlook.live.com outlook.office.com outlook.office365.com",
		channelMessaging: "whatsapp telegram t.me messenger slack discord teams teams.microsoft.com wechat weixin weixin.qq.com wx.qq.com wecom " +
			"dingtalk feishu line kakaotalk zalo sms",
		channelAI: "chatgpt chat.openai.com claude perplexity gemini.google.com copilot.microsoft.com deepseek kimi doubao",
		// These belong to search companies, and are not searches.
		channelReferral: "docs.google.com drive.google.com sites.google.com calendar.google.com groups.google.com play.google.com news.google.com pan.baidu.com",
	})
	// adClickIDs are added by ad networks to paid clicks alone. Facebook's fbclid is on every link there.
	adClickIDs = []string{"gclid=", "gbraid=", "wbraid=", "dclid=", "msclkid=", "ttclid=", "twclid=", "li_fat_id="}
)

func byWord(lists map[string]string) map[string]string {
	channels := map[string]string{}
	for channel, words := range lists {
		for word := range strings.FieldsSeq(words) {
			channels[word] = channel
		}
	}
	return channels
}

// channel takes the first sign that says something: a scan, an ad, the marketer's own tag, then what the browser tells.
func (w *work) channel() {
	c := w.click
	switch {
	case w.event.QR:
		c.Channel = channelQR
	case fromAd(w.event.Query):
		c.Channel = channelPaid
	default:
		c.Channel = lookUp(mediums, c.UTMMedium)
	}
	if c.Channel == "" && w.referrerChannel != channelReferral {
		c.Channel = w.referrerChannel
	}
	if c.Channel == "" {
		c.Channel = cmp.Or(lookUp(sites, c.UTMSource), w.referrerChannel, channelOfApp(c.App), channelDirect)
	}
}

func lookUp(channels map[string]string, word string) string {
	if word == "" {
		return ""
	}
	return channels[strings.TrimSuffix(strings.ToLower(word), ".com")]
}

func fromAd(query string) bool {
	for pair := range strings.SplitSeq(query, "&") {
		for _, key := range adClickIDs {
			if strings.HasPrefix(pair, key) {
				return true
			}
		}
	}
	return false
}

func channelOfApp(app string) string {
	// As a brand, qq would claim Tencent's news sites.
	if app == "QQ" {
		return channelMessaging
	}
	return lookUp(sites, app)
}

func channelOfHost(host string) string {
	if strings.HasPrefix(host, "mail.") || strings.HasPrefix(host, "webmail.") || strings.Contains(host, ".mail.") && strings.Count(host, ".") > 2 {
		return channelEmail
	}
	for parent := host; strings.Contains(parent, "."); _, parent, _ = strings.Cut(parent, ".") {
		if channel, ok := sites[parent]; ok {
			return channel
		}
	}
	// Under a host such as github.io, anyone can take any name.
	if ending, official := publicsuffix.PublicSuffix(host); official {
		site := strings.TrimSuffix(host, "."+ending)
		return cmp.Or(sites[site[strings.LastIndexByte(site, '.')+1:]], channelReferral)
	}
	return channelReferral
}
