package demo

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	day  = 24 * time.Hour
	year = 365 * day
	shop = "https://shop.example.com"

	iOSStore     = "https://apps.example.com/ios/trails"
	androidStore = "https://apps.example.com/android/trails"
)

// audience is the countries that a campaign is aimed at. The others make a small part of its visitors.
type audience string

const (
	everyone audience = ""
	china    audience = "CN"
	german   audience = "DE AT CH"
	english  audience = "US GB CA AU NZ"
)

// placement is one sample link, and how it fares.
type placement struct {
	link.Settings
	slug, folder string
	// recipient is the external id of a personal link.
	recipient string
	outlet    *outlet
	audience  audience
	start     time.Time
	// peak is the rate at the start. It halves every halfLife, down to the steady rate.
	peak, steady float64
	halfLife     time.Duration
	// converts is the part of people who sign up or buy, and price what they spend in dollars.
	converts, price float64

	stored link.Link
}

func (p *placement) rate(t time.Time) float64 {
	age := t.Sub(p.start)
	if age < 0 {
		return 0
	}
	// The shop grows by two thirds over a year.
	return p.steady*(1+0.66*float64(age)/float64(year)) + p.peak*math.Exp2(-float64(age)/float64(max(p.halfLife, 1)))
}

// campaign is one landing page, with a link for each outlet. The first outlet is the strongest.
type campaign struct {
	name, title string
	daysAgo     int
	audience    audience
	peak        float64
	halfLife    time.Duration
	price       float64
	outlets     []*outlet
}

// The campaigns of a made-up shop for outdoor gear. None is tied to a season, since the year ends today.
var campaigns = []campaign{
	{"trail-collection", "Trail collection", 340, english, 9, 9 * day, 120, []*outlet{instagram, email, facebookAds, youTube}},
	{"city-hike", "城市徒步节", 295, china, 12, 6 * day, 45, []*outlet{moments, xiaohongshu, weibo, storePoster}},
	{"repair-tour", "Repair tour", 250, german, 5, 16 * day, 0, []*outlet{poster, instagram, email}},
	{"anniversary", "Tenth anniversary sale", 205, everyone, 24, 3 * day, 85, []*outlet{email, facebookAds, instagram, x, tikTok}},
	{"member-day", "会员日限时优惠", 160, china, 20, 2 * day, 60, []*outlet{douyin, moments, weibo}},
	{"impact-report", "Impact report", 120, everyone, 6, 5 * day, 0, []*outlet{linkedIn, x, email}},
	{"ultralight-tent", "Ultralight tent launch", 75, everyone, 14, 8 * day, 340, []*outlet{youTube, instagram, email, facebookAds, tikTok}},
	{"munich-store", "Munich store opening", 44, german, 7, 10 * day, 0, []*outlet{poster, instagram, facebookAds}},
	{"new-pack", "新品背包首发", 19, china, 13, 7 * day, 95, []*outlet{moments, xiaohongshu, douyin, storePoster, weibo}},
	{"gear-week", "Gear week", 6, everyone, 17, 4 * day, 110, []*outlet{email, instagram, facebookAds, linkedIn, poster}},
}

var (
	topics = []string{
		"Packing for three days", "Five routes by train", "How to wash a rain shell", "Reader photos", "Camp coffee, tested", "Boots or trail shoes?",
		"Staying warm at night", "Maps without a signal", "What we repaired this month", "First solo trip", "Hut-to-hut planning",
	}
	products = []string{
		"Ridge 28 pack", "Ridge 45 pack", "Drizzle shell", "Ember down jacket", "Moss fleece", "Scree trail shoe", "Tarn sleeping bag", "Lichen mat",
		"Beacon head lamp", "Kettle stove", "Fern merino shirt", "Cairn poles", "Brook water filter", "Heath socks", "Col sun hat", "Bothy tent",
	}
)

// placements returns the sample's links for the year that ends now.
func placements(now time.Time, r *rand.Rand) []*placement {
	ago := func(days, hour int) time.Time {
		return now.Truncate(day).Add(time.Duration(hour)*time.Hour - time.Duration(days)*day)
	}
	first := now.Add(-year)
	all := []*placement{
		{Settings: page("Link in bio", "/?"+utm(instagram, "bio"), "evergreen"), slug: "hello", outlet: instagram, start: first, steady: 3, converts: 0.01, price: 70},
		{Settings: page("Size guide", "/size-guide", "evergreen"), slug: "sizes", outlet: web, start: first, steady: 2.4},
		{Settings: page("Care label", "/care", "evergreen", "print"), slug: "care", outlet: poster, start: first, steady: 1.1},
		{Settings: page("公众号菜单", "/zh?"+utm(moments, "menu"), "evergreen", "中国"), slug: "商城", outlet: moments, audience: china, start: first, steady: 2.2, converts: 0.015, price: 50},
		{Settings: page("We are hiring", "/jobs?"+utm(linkedIn, "hiring")), slug: "jobs", outlet: linkedIn, start: ago(180, 9), peak: 2, halfLife: 6 * day, steady: 0.3},
		{Settings: appPage(), slug: "get-app", outlet: web, start: ago(270, 10), peak: 3, halfLife: 10 * day, steady: 1.8},
		{Settings: testedPage(), slug: "join", outlet: web, start: ago(40, 8), steady: 7, converts: 0.045, price: 49},
		{Settings: page("Why we publish our tent patterns", "/blog/open-patterns", "blog"), slug: "patterns", outlet: forums, audience: english, start: ago(140, 14), peak: 150, halfLife: 9 * time.Hour, steady: 0.2},
		{Settings: page("The 600-gram rain test", "/blog/rain-test", "blog"), slug: "rain-test", outlet: forums, audience: english, start: ago(12, 15), peak: 110, halfLife: 7 * time.Hour, steady: 0.4},
	}
	for _, c := range campaigns {
		for i, o := range c.outlets {
			p := &placement{
				Settings: page(c.title+" · "+o.name, "/"+c.name+"?"+utm(o, c.name), c.name), slug: c.name + "-" + o.source, folder: "Campaigns", outlet: o, audience: c.audience,
				start: ago(c.daysAgo, 7+i), peak: c.peak / float64(i+1), halfLife: c.halfLife, steady: 0.01, converts: 0.012 + 0.02*r.Float64(), price: c.price,
			}
			if o == email {
				p.peak, p.halfLife = 5*p.peak, p.halfLife/8
			}
			if o == facebookAds {
				p.URL += "&utm_content=carousel&utm_term=hiking+gear"
			}
			p.Archived = c.daysAgo > 280
			all = append(all, p)
		}
	}
	// The newsletter goes out on Tuesdays.
	sinceTuesday := int(now.Add(-day).Weekday()+7-time.Tuesday)%7 + 1
	for issue := 1; issue <= 51; issue++ {
		name := fmt.Sprintf("issue-%d", issue)
		all = append(all, &placement{
			Settings: page(fmt.Sprintf("Newsletter %d: %s", issue, topics[issue%len(topics)]), "/journal/"+name+"?"+utm(email, "journal")+"&utm_content="+name, "newsletter"),
			folder:   "Newsletter", outlet: email, start: ago(sinceTuesday+7*(51-issue), 13), peak: (14 + float64(issue)/4) * (0.7 + 0.6*r.Float64()), halfLife: 8 * time.Hour, converts: 0.008, price: 80,
		})
	}
	for i, product := range products {
		path := "/products/" + strings.ReplaceAll(strings.ToLower(product), " ", "-")
		all = append(all, &placement{Settings: page(product, path, "products"), folder: "Products", outlet: web, start: first.Add(time.Duration(i*9) * day), steady: 1.2 / float64(i+2), converts: 0.02, price: 40 + 160*r.Float64()})
		for j, o := range []*outlet{youTube, instagram, tikTok} {
			creator := fmt.Sprintf("creator-%02d", 3*i+j+1)
			review := page(product+" review · "+creator, path+"?"+utm(o, "creators")+"&utm_content="+creator, "creators")
			review.Metadata = link.Metadata{"platform": o.name, "product": product}
			all = append(all, &placement{
				Settings: review, folder: "Personal links", recipient: creator, outlet: o,
				start: ago(2+r.IntN(350), r.IntN(24)), peak: math.Exp(r.NormFloat64()), halfLife: 3 * day, steady: 0.015, converts: 0.015, price: 90,
			})
		}
	}
	return append(all, mailing(ago(4, 8))...)
}

func page(title, path string, tags ...string) link.Settings {
	return link.Settings{Title: title, URL: shop + path, Tags: append(tags, "sample")}
}

func utm(o *outlet, campaign string) string {
	return "utm_source=" + o.source + "&utm_medium=" + o.medium + "&utm_campaign=" + url.QueryEscape(campaign)
}

func appPage() link.Settings {
	s := page("Get the app", "/app", "evergreen")
	s.Rules = []link.Rule{
		{Name: "iOS", Systems: []string{"iOS"}, URL: iOSStore},
		{Name: "Android", Systems: []string{"Android"}, URL: androidStore},
		{Name: "German", Languages: []string{"de"}, URL: shop + "/de/app"},
	}
	return s
}

// winner is the variant that converts better.
const winner = "Short form"

func testedPage() link.Settings {
	s := page("Join the club (A/B test)", "/club", "experiment")
	s.Variants = []link.Variant{{Name: "Long form", URL: shop + "/club", Weight: 50}, {Name: winner, URL: shop + "/club/quick", Weight: 50}}
	return s
}
