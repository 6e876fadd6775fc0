package source

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestAServicesHostsAndItsAppAreOneSource(t *testing.T) {
	for want, hosts := range map[string]string{
		"Instagram":   "instagram.com l.instagram.com com.instagram.android",
		"X":           "t.co x.com mobile.twitter.com",
		"Google":      "google.com google.de google.co.uk images.google.com.br",
		"Gmail":       "mail.google.com",
		"Yahoo Mail":  "mail.yahoo.com mail.yahoo.co.jp de.mail.yahoo.com",
		"WeCom":       "work.weixin.qq.com",
		"example.org": "example.org m.example.org www2.example.org",
	} {
		for host := range strings.FieldsSeq(hosts) {
			if got := Of(host, "Facebook"); got != want {
				t.Errorf("%s is %q, want %q", host, got, want)
			}
		}
	}
	if app, direct := Of("", "Instagram"), Of("", ""); app != "Instagram" || direct != "" {
		t.Errorf("with no referrer, the app is %q and a browser %q", app, direct)
	}
}

func TestALookalikeKeepsItsOwnHost(t *testing.T) {
	for host := range strings.FieldsSeq("notinstagram.com instagram.com.example.org google.github.io t.co.uk netflix.com blog.example.org m.org google") {
		if got := Of(host, ""); got != host {
			t.Errorf("%s is %q", host, got)
		}
	}
}

func TestAHostsChannelFollowsItsNameOrItsShape(t *testing.T) {
	for want, hosts := range map[string]string{
		email: "outlook.cloud.microsoft deref-gmx.net deref-1und1.de com.microsoft.office.outlook e.mail.ru mail.yandex.ru email.t-online.de " +
			"webmail.example.edu owa.example.co.uk mail02.orange.fr poczta.wp.pl us.mail.example.com navigator-lxa.mail.com",
		ai:        "grok.com meta.ai chat.mistral.ai notebooklm.google.com x.ai yiyan.baidu.com",
		messaging: "statics.teams.cdn.office.net teams.cloud.microsoft chat.google.com com.whatsapp",
		search:    "ya.ru yandex.com.tr google.co.jp r.search.yahoo.com m.search.naver.com m.baidu.com cn.bing.com scholar.google.de",
		referral: "accounts.google.com meet.google.com finance.yahoo.com blog.naver.com pan.baidu.com disk.yandex.ru " +
			"dailymail.co.uk news.mail.ru mail.github.io mailing.example.org line.org search.example.org localhost",
	} {
		for host := range strings.FieldsSeq(hosts) {
			if got := Channel(host); got != want {
				t.Errorf("%s is %s, want %s", host, got, want)
			}
		}
	}
}

func TestTheRulesForDatabasesNameEveryHostAlike(t *testing.T) {
	rules := AsRules()
	pattern := regexp.MustCompile(rules.Pattern)
	for _, listed := range rules.Sites {
		for _, host := range []string{listed, "m." + listed, "a" + listed, listed + "de", listed + "co.uk", listed + ".uk", "a.b." + listed + "com"} {
			name := pattern.ReplaceAllString(host, "$1$2$3")
			if at := slices.Index(rules.Sites, name); at >= 0 {
				name = rules.Names[at]
			}
			if want := Of(host, ""); name != want {
				t.Errorf("%s is %q by the rules, and %q by Of", host, name, want)
			}
		}
	}
	if all := rules.Pattern + strings.Join(rules.Names, ""); strings.ContainsAny(all, `'\`) {
		t.Error("the rules hold a quote or a backslash, which SQL would need escaped")
	}
}

func TestNoHostIsListedTwice(t *testing.T) {
	for _, names := range table {
		for name, hosts := range names {
			for host := range strings.FieldsSeq(hosts) {
				if other := sites[host].name; other != name {
					t.Errorf("%s is both %s and %s", host, name, other)
				}
			}
		}
	}
}
