package demo

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/enrich/geo"
)

// country is a market. Its cities are "Region/City", and the earlier ones in each list are the more common.
type country struct {
	code, zone, languages, currency string
	cities, networks                string
}

var countries = []country{
	{"US", "America/New_York", "en-US,en;q=0.9|en-US|en-US,en;q=0.5|es-US,es;q=0.9", "USD",
		"New York/New York|Illinois/Chicago|Texas/Austin|Massachusetts/Boston|Georgia/Atlanta|Florida/Miami|Texas/Houston|Minnesota/Minneapolis|Vermont/Burlington",
		"Comcast Cable|Verizon|AT&T|T-Mobile USA|Charter"},
	{"US", "America/Los_Angeles", "en-US,en;q=0.9|en-US|en-US,en;q=0.5|es-US,es;q=0.9", "USD",
		"California/San Francisco|California/Los Angeles|Washington/Seattle|Colorado/Denver|Oregon/Portland|California/San Diego|Utah/Salt Lake City",
		"Comcast Cable|T-Mobile USA|AT&T|Verizon"},
	{"CN", "Asia/Shanghai", "zh-CN,zh;q=0.9|zh-CN,zh-Hans;q=0.9", "CNY",
		"Shanghai/Shanghai|Beijing/Beijing|Guangdong/Shenzhen|Zhejiang/Hangzhou|Sichuan/Chengdu|Guangdong/Guangzhou|Jiangsu/Nanjing|Hubei/Wuhan|Yunnan/Kunming|Shaanxi/Xi'an",
		"China Mobile|China Telecom|China Unicom"},
	{"DE", "Europe/Berlin", "de-DE,de;q=0.9|de,en-US;q=0.7|en-GB,en;q=0.9", "EUR",
		"Berlin/Berlin|Bavaria/Munich|Hamburg/Hamburg|North Rhine-Westphalia/Cologne|Hesse/Frankfurt am Main|Baden-Württemberg/Stuttgart|Saxony/Leipzig|Bavaria/Nuremberg",
		"Deutsche Telekom|Vodafone|Telefónica Germany"},
	{"GB", "Europe/London", "en-GB,en;q=0.9", "USD",
		"England/London|England/Manchester|Scotland/Edinburgh|England/Bristol|Scotland/Glasgow|Wales/Cardiff|England/Leeds", "BT|Virgin Media|Sky UK"},
	{"FR", "Europe/Paris", "fr-FR,fr;q=0.9", "EUR", "Île-de-France/Paris|Auvergne-Rhône-Alpes/Lyon|Auvergne-Rhône-Alpes/Grenoble|Occitanie/Toulouse", "Orange|Free|SFR"},
	{"CA", "America/Toronto", "en-CA,en;q=0.9|fr-CA,fr;q=0.9", "USD", "Ontario/Toronto|British Columbia/Vancouver|Quebec/Montreal|Alberta/Calgary", "Bell Canada|Rogers|Telus"},
	{"JP", "Asia/Tokyo", "ja,en-US;q=0.9", "USD", "Tokyo/Tokyo|Osaka/Osaka|Hokkaido/Sapporo|Kanagawa/Yokohama", "NTT|KDDI|SoftBank"},
	{"IN", "Asia/Kolkata", "en-IN,en;q=0.9|hi-IN,hi;q=0.9", "USD", "Karnataka/Bengaluru|Maharashtra/Mumbai|Delhi/New Delhi|Maharashtra/Pune", "Reliance Jio|Bharti Airtel"},
	{"AU", "Australia/Sydney", "en-AU,en;q=0.9", "USD", "New South Wales/Sydney|Victoria/Melbourne|Queensland/Brisbane", "Telstra|Optus"},
	{"BR", "America/Sao_Paulo", "pt-BR,pt;q=0.9", "USD", "São Paulo/São Paulo|Rio de Janeiro/Rio de Janeiro|Paraná/Curitiba", "Claro|Vivo"},
	{"NL", "Europe/Amsterdam", "nl-NL,nl;q=0.9|en-US,en;q=0.9", "EUR", "North Holland/Amsterdam|Utrecht/Utrecht|South Holland/Rotterdam", "KPN|Ziggo"},
	{"ES", "Europe/Madrid", "es-ES,es;q=0.9", "EUR", "Madrid/Madrid|Catalonia/Barcelona|Andalusia/Seville", "Telefónica|Orange"},
	{"AT", "Europe/Vienna", "de-AT,de;q=0.9", "EUR", "Vienna/Vienna|Tyrol/Innsbruck|Styria/Graz", "A1 Telekom|Magenta"},
	{"CH", "Europe/Zurich", "de-CH,de;q=0.9|fr-CH,fr;q=0.9", "EUR", "Zurich/Zurich|Geneva/Geneva|Bern/Bern", "Swisscom|Sunrise"},
	{"IT", "Europe/Rome", "it-IT,it;q=0.9", "EUR", "Lombardy/Milan|Lazio/Rome|Piedmont/Turin", "TIM|Fastweb"},
	{"SE", "Europe/Stockholm", "sv-SE,sv;q=0.9", "EUR", "Stockholm/Stockholm|Västra Götaland/Gothenburg", "Telia|Tele2"},
	{"KR", "Asia/Seoul", "ko-KR,ko;q=0.9", "USD", "Seoul/Seoul|Busan/Busan", "Korea Telecom|SK Broadband"},
	{"MX", "America/Mexico_City", "es-MX,es;q=0.9", "USD", "Mexico City/Mexico City|Jalisco/Guadalajara", "Telmex|Totalplay"},
	{"PL", "Europe/Warsaw", "pl-PL,pl;q=0.9", "EUR", "Mazovia/Warsaw|Lesser Poland/Kraków", "Orange Polska|Play"},
	{"NO", "Europe/Oslo", "nb-NO,nb;q=0.9", "EUR", "Oslo/Oslo|Vestland/Bergen", "Telenor"},
	{"NZ", "Pacific/Auckland", "en-NZ,en;q=0.9", "USD", "Auckland/Auckland|Otago/Queenstown", "Spark"},
	{"ZA", "Africa/Johannesburg", "en-ZA,en;q=0.9", "USD", "Western Cape/Cape Town|Gauteng/Johannesburg", "Vodacom"},
	{"ID", "Asia/Jakarta", "id-ID,id;q=0.9", "USD", "Jakarta/Jakarta|West Java/Bandung", "Telkomsel"},
	{"TR", "Europe/Istanbul", "tr-TR,tr;q=0.9", "EUR", "Istanbul/Istanbul|Ankara/Ankara", "Türk Telekom"},
	{"AR", "America/Argentina/Buenos_Aires", "es-AR,es;q=0.9", "USD", "Buenos Aires/Buenos Aires|Mendoza/Mendoza", "Telecom Argentina"},
	{"KE", "Africa/Nairobi", "en-KE,en;q=0.9", "USD", "Nairobi County/Nairobi", "Safaricom"},
	{"NP", "Asia/Kathmandu", "en-US,en;q=0.9|ne-NP,ne;q=0.9", "USD", "Bagmati/Kathmandu|Gandaki/Pokhara", "WorldLink"},
}

// dataCentres are where bots are.
var dataCentres = country{"US", "UTC", "", "", "Virginia/Ashburn|Oregon/Boardman|Iowa/Council Bluffs", "Amazon|Google Cloud|Microsoft"}

// market is a country, ready to draw visitors from.
type market struct {
	country
	location *time.Location
	language choice[string]
	// place holds indexes into the gazetteer.
	place choice[uint16]
}

// gazetteer is the sample's own GeoIP data. Sample visitors have addresses in 2001:db8::/32, which is reserved for
// examples, with the index of their place in the next 16 bits. So no real address is given a made-up place.
type gazetteer []geo.Place

func (g gazetteer) Lookup(addr netip.Addr) geo.Place {
	bytes := addr.As16()
	return g[binary.BigEndian.Uint16(bytes[4:])]
}

func (m *market) address(r *rand.Rand) netip.Addr {
	bytes := [16]byte{0x20, 0x01, 0x0d, 0xb8}
	binary.BigEndian.PutUint16(bytes[4:], m.place.pick(r))
	binary.BigEndian.PutUint64(bytes[8:], r.Uint64())
	return netip.AddrFrom16(bytes)
}

func (g *gazetteer) add(c country) (*market, error) {
	location, err := time.LoadLocation(c.zone)
	if err != nil {
		return nil, fmt.Errorf("sample data: %w", err)
	}
	m := &market{country: c, location: location, language: ranked(strings.Split(c.languages, "|")...)}
	for i, city := range strings.Split(c.cities, "|") {
		region, _, _ := strings.Cut(city, "/")
		for j, network := range strings.Split(c.networks, "|") {
			m.place.add(uint16(len(*g)), 1/float64((i+1)*(j+1)))
			*g = append(*g, geo.Place{Country: c.code, Region: c.code + "/" + region, City: c.code + "/" + city, Network: network})
		}
	}
	return m, nil
}

// awake is how busy each local hour is: a morning rise, lunch, and an evening peak.
var awake = [24]float64{.3, .17, .1, .07, .07, .12, .3, .6, .85, 1, 1.05, 1.05, 1.2, 1.1, 1, .95, .95, 1, 1.1, 1.25, 1.4, 1.3, .95, .55}

// activity is how busy the market is at a time.
func (m *market) activity(t time.Time) float64 {
	local := t.In(m.location)
	if day := local.Weekday(); day == time.Saturday || day == time.Sunday {
		// People get up an hour later, and are outdoors.
		return 0.72 * awake[(local.Hour()+23)%24]
	}
	return awake[local.Hour()]
}
