package enrich

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// oneOperator runs every network.
type oneOperator string

func (o oneOperator) Lookup(netip.Addr) geo.Place { return geo.Place{Network: string(o)} }

func windowsChrome(version string) string {
	return "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/" + version + ".0.0.0 Safari/537.36"
}

func TestOneStrongSignOrTwoWeakOnesMakeARequestAMachines(t *testing.T) {
	const (
		azure    = "MICROSOFT-CORP-MSN-AS-BLOCK"
		oldPhone = "Mozilla/5.0 (Linux; Android 5.1; SM-J320F) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/95.0.4638.74 Mobile Safari/537.36"
		bare     = click.NoLanguage | click.NoFetchMode
	)
	old := windowsChrome("80")
	for name, c := range map[string]struct {
		agent, ip, operator, query string
		facts                      click.Facts
		year                       int
		signs, reason              string
	}{
		"a browser":                    {},
		"Microsoft's mail filter":      {agent: old, ip: "40.107.218.9", operator: azure, signs: "mail_filter old_browser", reason: "scanner"},
		"the filter over IPv6":         {ip: "2a01:111:f400::1", signs: "mail_filter", reason: "scanner"},
		"the address after its range":  {ip: "40.108.0.0"},
		"a scrambled medium":           {query: "utm_medium=fzbvy", signs: "scrambled_utm", reason: "scanner"},
		"a scrambled campaign":         {query: "x=1&utm_campaign=Fbyf+5359", signs: "scrambled_utm", reason: "scanner"},
		"another medium":               {query: "utm_medium=print"},
		"the next letter or number":    {query: "utm_content=b&utm_term=456"},
		"TikTok's preloader":           {agent: iPhone + " thirdLandingPageFeInfra", signs: "preloader", reason: "link_preview"},
		"Meta with an iPhone's agent":  {agent: iPhone, ip: "173.252.70.9", signs: "meta_network", reason: "scanner"},
		"a signed agent":               {facts: click.SignedAgent, signs: "signed_agent", reason: "ai_crawler"},
		"one that presses the button":  {facts: click.SignedAgent | click.Confirmed, signs: "confirmed signed_agent", reason: "ai_crawler"},
		"a person who presses it":      {ip: "40.107.218.9", facts: click.Confirmed, signs: "confirmed mail_filter"},
		"a bot that names itself":      {agent: "curl/8.1", ip: "40.107.218.9", signs: "mail_filter", reason: "http_library"},
		"an old browser":               {agent: old, signs: "old_browser"},
		"an old browser in a cloud":    {agent: old, operator: "Amazon.com, Inc.", signs: "hosting old_browser", reason: "scanner"},
		"the same when it was new":     {agent: old, operator: "Amazon.com, Inc.", year: 2021, signs: "hosting"},
		"a provider of a like name":    {agent: old, operator: "Amazonia Telecom", signs: "old_browser"},
		"Windows 7's last Chrome":      {agent: windowsChrome("109"), year: 2030, facts: click.NoLanguage, signs: "no_language"},
		"an old phone":                 {agent: oldPhone, facts: click.NoLanguage, signs: "no_language"},
		"a corporate desktop":          {operator: azure, signs: "hosting"},
		"a script with Chrome's agent": {facts: bare, signs: "no_fetch_mode no_language", reason: "scanner"},
		"a test client nearby":         {ip: "127.0.0.1", facts: bare, signs: "no_address no_language"},
		"an app's own view":            {agent: windowsChrome("141") + " MicroMessenger/8", facts: bare, signs: "no_language"},
		"Private Relay":                {agent: iPhone, ip: "172.225.1.1", facts: bare, signs: "shared_address no_language"},
		"Private Relay by its name":    {agent: iPhone, operator: "CLOUDFLARENET", facts: bare, signs: "shared_address no_language"},
		"a server beside the relay":    {agent: old, ip: "172.232.0.1", operator: "Akamai Connected Cloud", signs: "hosting old_browser", reason: "scanner"},
		"Vultr by its legal name":      {operator: "The Constant Company, LLC", signs: "hosting"},
		"an undeclared proxy":          {agent: old, operator: azure, facts: click.Proxied, signs: "shared_address old_browser"},
		"a private address":            {ip: "10.1.2.3", signs: "no_address"},
		"a loopback address":           {ip: "::1", signs: "no_address"},
		"no address":                   {ip: "-", signs: "no_address"},
	} {
		got := visit(t, New(oneOperator(c.operator), fixedSalt{}), func(e *click.Event) {
			e.Destination = "https://example.com/?utm_medium=email&utm_campaign=Sale%202026&utm_content=a&utm_term=123"
			e.Time, e.UserAgent, e.Query, e.Facts = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC), windowsChrome("141"), c.query, c.facts
			if c.agent != "" {
				e.UserAgent = c.agent
			}
			if c.ip != "" {
				e.IP, _ = netip.ParseAddr(c.ip)
			}
			if c.year != 0 {
				e.Time = e.Time.AddDate(c.year-2026, 0, 0)
			}
		})
		if got.Signs.String() != strings.TrimSpace(c.signs+" inspected") || got.BotReason != c.reason || (got.Bot == "") != (c.reason == "") {
			t.Errorf("%s has the signs %q and is %q for %q, want %q for %q", name, got.Signs, got.Bot, got.BotReason, c.signs, c.reason)
		}
	}
}
