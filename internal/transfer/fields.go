package transfer

import (
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// Kind is what a file holds.
type Kind string

// The kinds.
const (
	Links  Kind = "links"
	Clicks Kind = "clicks"
)

// field is something that a column can hold. Where two fields have the same alias, the one that is listed first gets the column.
type field struct {
	name string
	// aliases are column names as plainName spells them, best first. The field's own name is best unless it is listed.
	aliases []string
}

func named(name, aliases string) field {
	f := field{name, strings.Fields(aliases)}
	if own := plainName(name); !slices.Contains(f.aliases, own) {
		f.aliases = slices.Insert(f.aliases, 0, own)
	}
	return f
}

var utmFields = []string{"utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"}

var linkFields = []field{
	// A column called "link" or "url" is the destination, unless another one is plainly that.
	named("url", "longurl destinationurl originalurl targeturl longlink originallink url destination landingpage landingpageurl target link urls links website 目标网址 目标链接 长链接 原始链接 原链接 网址 链接"),
	named("slug", "shortcode keyword slashtag backhalf customslug alias customalias key path originalpath code 短码 后缀"),
	named("short_url", "shortlink bitlink secureshorturl link url 短链接 短网址"),
	named("custom_url", "customlink customlinks custombitlink custombitlinks"),
	named("domain", "shortdomain hostname 域名"),
	named("title", "linktitle name label 标题 名称"),
	named("tags", "tag labels 标签"),
	named("created_at", "datecreated created createddate createdon creationdate timestamp date 创建时间 创建日期"),
	named("clicks", "visits engagements hits totalclicks totalengagements clickcount visitcount visitscount engagementsmaxhistory 点击量 点击数 点击次数"),
	named("archived", ""),
	named("status", ""),
	named("starts_at", "validsince"),
	named("expires_at", "expires expiry expirydate expiration expirationdate validuntil 过期时间"),
	named("expired_url", "expirationurl"),
	named("max_clicks", "maxvisits clicklimit clickslimit"),
	named("password", "密码"),
	named("protected", "haspassword passwordprotected"),
	named("forward_query", ""),
	named("redirect_status", ""),
	named("pass_click_id", ""),
	named("rules", ""),
	named("variants", ""),
	named("custom", ""),
	named("former_domain", ""),
	named("taken_down", ""),
}

var clickFields = []field{
	named("time", "clicktime clickedat visitedat timestamp datetime date createdat 时间 点击时间"),
	named("slug", "shortcode keyword slashtag key code 短码"),
	named("short_url", "visitedurl shortlink bitlink link 短链接"),
	named("domain", "host hostname 域名"),
	named("ip", "ipaddress remoteaddr clientip ip地址"),
	named("user_agent", "ua agent httpuseragent"),
	named("referrer", "referer referrerurl refererurl httpreferer"),
	named("country", "countrycode countryname"),
	named("region", "regionname"),
	named("city", "cityname"),
	named("language", "acceptlanguage"),
	named("destination", "redirecturl longurl destinationurl"),
	named("potential_bot", "isbot"),
	named("type", ""),
	named("id", "clickid"),
	named("visitor", ""),
	named("signs", ""),
}

func (k Kind) fields() []field {
	fields, more := linkFields, slices.Concat(utmFields, laterFields)
	if k == Clicks {
		fields, more = clickFields, attributeNames()
	}
	for _, name := range more {
		if !slices.ContainsFunc(fields, func(f field) bool { return f.name == name }) {
			fields = append(slices.Clip(fields), named(name, ""))
		}
	}
	return fields
}

// Fields returns the names that the columns of such a file can be mapped to.
func (k Kind) Fields() []string {
	var names []string
	for _, f := range k.fields() {
		names = append(names, f.name)
	}
	return names
}

func attributeNames() []string {
	var names []string
	for _, attribute := range clickstore.Attributes {
		names = append(names, string(attribute.Name))
	}
	return names
}
