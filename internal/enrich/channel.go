package enrich

import (
	"cmp"
	"strings"

	"github.com/hoptrail/hoptrail/internal/enrich/source"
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
	// brands are, in lower case, the names of in-app browsers and the usual values of utm_source.
	brands = byWord(map[string]string{
		channelSearch: "google bing baidu duckduckgo yahoo yandex ecosia qwant startpage kagi sogou naver seznam",
		channelSocial: "facebook fb instagram ig threads x twitter linkedin reddit pinterest snapchat tumblr quora vk bsky bluesky mastodon " +
			"weibo zhihu xiaohongshu douban toutiao producthunt",
		channelVideo:     "youtube vimeo twitch tiktok douyin kuaishou bilibili",
		channelEmail:     "email newsletter mailchimp gmail outlook thunderbird",
		channelMessaging: "whatsapp telegram messenger slack discord teams wechat weixin wecom dingtalk feishu line kakaotalk zalo sms",
		channelAI:        "chatgpt claude perplexity gemini copilot grok deepseek kimi doubao",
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
		c.Channel = cmp.Or(channelOfUTMSource(c.UTMSource), w.referrerChannel, w.appChannel(), channelDirect)
	}
}

func lookUp(channels map[string]string, word string) string {
	if word == "" {
		return ""
	}
	return channels[strings.TrimSuffix(strings.ToLower(word), ".com")]
}

func fromAd(query string) bool {
	if query == "" {
		return false
	}
	for pair := range strings.SplitSeq(query, "&") {
		for _, key := range adClickIDs {
			if strings.HasPrefix(pair, key) {
				return true
			}
		}
	}
	return false
}

// appChannel is empty for a click that has lost its app, as a HEAD request does.
func (w *work) appChannel() string {
	if w.click.App == "" {
		return ""
	}
	return w.sender.channel
}

func channelOfApp(app string) string {
	// As a utm_source, qq may also be Tencent's news sites.
	if app == "QQ" {
		return channelMessaging
	}
	return lookUp(brands, app)
}

// channelOfUTMSource also reads a host, which is what assistants such as ChatGPT put there.
func channelOfUTMSource(value string) string {
	if channel := lookUp(brands, value); channel != "" || !strings.Contains(value, ".") {
		return channel
	}
	if channel := source.Channel(strings.ToLower(value)); channel != channelReferral {
		return channel
	}
	return ""
}
