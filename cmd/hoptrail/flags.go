package main

import (
	"log/slog"
	"time"

	"github.com/hoptrail/hoptrail/internal/app"
)

// flagGroup is some flags that commands take together.
type flagGroup interface{ apply(*app.Settings) }

// settings gathers a command's flags.
func (c console) settings(groups ...flagGroup) app.Settings {
	s := app.Settings{Logs: c.err}
	for _, group := range groups {
		group.apply(&s)
	}
	return s
}

// nodeFlags are taken by every command that opens the stores.
type nodeFlags struct {
	Data     string       `default:"./data" help:"Folder of the embedded stores, the spool and the GeoIP files."`
	LogLevel slog.Level   `default:"info" help:"Least level to log: debug, info, warn or error."`
	Memory   app.ByteSize `placeholder:"SIZE" help:"Memory for the whole process, at least 384MiB. Caches, batches and the embedded stores take their shares of it. The default is what the container or the machine has."`
	MySQL    string       `name:"mysql" placeholder:"URL" help:"Keep links and accounts in MySQL: mysql://user:password@host:3306/database?tls=true. A cluster's roles need it; elsewhere the default is the data folder."`
	GeoIP    []string     `name:"geoip" placeholder:"FILE" help:"An MMDB file of cities, countries or networks; repeat for several. Files in the data folder's geoip/ need no flag. With none, built-in countries are used."`
	RatesURL string       `name:"rates-url" placeholder:"URL" help:"A copy of the European Central Bank's eurofxref-daily.xml, to fetch in place of the bank's own. Nothing is fetched unless a workspace chooses daily rates."`

	OutboundAllow []string `placeholder:"NETWORK" help:"Private or loopback addresses and networks, such as 10.1.0.0/16, that may be dialled on any port for a URL that a member typed, such as a webhook's. Without it only public addresses are."`

	geoDownloadFlags `embed:""`
}

func (f nodeFlags) apply(s *app.Settings) {
	s.Data, s.LogLevel, s.Memory, s.MySQL, s.GeoIP = f.Data, f.LogLevel, f.Memory, f.MySQL, f.GeoIP
	s.RatesURL, s.OutboundAllow = f.RatesURL, f.OutboundAllow
	f.geoDownloadFlags.apply(s)
}

// geoDownloadFlags say where GeoIP files come from when someone asks for a download.
type geoDownloadFlags struct {
	MaxMindKey  string `name:"maxmind-key" placeholder:"KEY" help:"MaxMind licence key, to download GeoLite2 in place of DB-IP Lite."`
	GeoIPMirror string `name:"geoip-mirror" placeholder:"URL" help:"A server to download GeoIP files from, with the same paths as their publisher's."`
}

func (f geoDownloadFlags) apply(s *app.Settings) {
	s.MaxMindKey, s.GeoIPMirror = f.MaxMindKey, f.GeoIPMirror
}

// adminListenFlag is the one address that every role has.
type adminListenFlag struct {
	AdminListen string `default:"127.0.0.1:8081" help:"Address for health checks and metrics, and in serve and api for the API and the dashboard."`
}

func (f adminListenFlag) apply(s *app.Settings) { s.Addresses.AdminListen = f.AdminListen }

// addressFlags say where Hoptrail listens, and how the outside reaches it.
type addressFlags struct {
	Listen          string `default:"127.0.0.1:8080" help:"Address for short links."`
	adminListenFlag `embed:""`
	BaseURL         string   `help:"Public address of the default domain, such as https://go.example.com. Follows --listen if not set."`
	AdminURL        string   `help:"Public address of the dashboard, for set-up links, invitations and shared reports. Follows --admin-listen if not set."`
	TrustedProxies  []string `help:"Addresses or networks of the proxies whose X-Forwarded-For header is believed."`
}

func (f addressFlags) apply(s *app.Settings) {
	s.Addresses = app.AddressSettings{Listen: f.Listen, AdminListen: f.AdminListen, BaseURL: f.BaseURL, AdminURL: f.AdminURL, TrustedProxies: f.TrustedProxies}
}

type clickStoreFlags struct {
	ClickHouse        string       `name:"clickhouse" placeholder:"URL" help:"Keep clicks in ClickHouse: clickhouse://user:password@host:9000/database?secure=true. A cluster's roles need it; elsewhere the default is the data folder."`
	ClickHouseCluster string       `name:"clickhouse-cluster" placeholder:"NAME" help:"Spread the clicks over the shards of this cluster from remote_servers in ClickHouse's configuration. Give it to every process from the database's first start."`
	DuckDBMemory      app.ByteSize `name:"duckdb-memory" placeholder:"SIZE" help:"Most memory that the embedded click store may use, at least 256MiB. Larger reports spill to disk. The default is its share of --memory, up to 1GiB."`
	DuckDBThreads     uint16       `name:"duckdb-threads" placeholder:"N" help:"Most cores that one report may use in the embedded click store. The default is half of them, which leaves the rest to redirects."`
}

func (f clickStoreFlags) apply(s *app.Settings) { s.ClickStore = app.ClickStoreSettings(f) }

type kafkaFlags struct {
	Kafka           []string `placeholder:"HOST:PORT" help:"Kafka brokers that carry clicks from the spool to the collectors, with commas between them."`
	KafkaTopic      string   `default:"hoptrail-clicks" help:"Topic of the clicks. If it is missing, it is created and keeps them for 7 days."`
	KafkaPartitions int      `default:"6" help:"Partitions of a topic that is created, which is the most collectors that can share it."`
	KafkaReplicas   int      `placeholder:"N" help:"Replicas of a topic that is created; clicks wait in the spool until Kafka has that many brokers. If not set, one for each broker that is up, to at most 3."`
	KafkaGroup      string   `help:"Consumer group of the collectors. A new group reads the topic from its start. The topic's name and -collectors if not set."`
	KafkaTLS        bool     `name:"kafka-tls" help:"Connect to Kafka with TLS."`
	KafkaUser       string   `help:"User to sign in to Kafka with, by SASL."`
	KafkaPassword   string   `help:"Password of --kafka-user."`
	KafkaSASL       string   `name:"kafka-sasl" default:"plain" enum:"plain,scram-sha-256,scram-sha-512" help:"SASL mechanism: plain, scram-sha-256 or scram-sha-512."`
}

func (f kafkaFlags) apply(s *app.Settings) { s.Kafka = app.KafkaSettings(f) }

// redisFlags are taken by the roles that read or create links.
type redisFlags struct {
	Redis         string        `placeholder:"URL" help:"A cache of links for redirectors to share, as redis://:password@host:6379/0, or rediss:// for TLS."`
	RedisLifetime time.Duration `default:"1h" help:"How long Redis keeps a link. Edits take effect at once whatever this is."`
}

func (f redisFlags) apply(s *app.Settings) { s.Redis = app.RedisSettings(f) }

type redirectorFlags struct {
	SpoolSize     app.ByteSize `default:"4GiB" help:"Most disk space for clicks on their way, at about 250 bytes each. Past it, clicks are dropped and counted."`
	LinkCacheSize app.ByteSize `placeholder:"SIZE" help:"Most memory for cached links, at about 300 bytes each. The default is their share of --memory, up to 256MiB."`
}

func (f redirectorFlags) apply(s *app.Settings) { s.Redirector = app.RedirectorSettings(f) }

type collectorFlags struct {
	DrainTime time.Duration `default:"5s" help:"How long a stopping collector goes on storing clicks. The rest are kept for the next start."`
}

func (f collectorFlags) apply(s *app.Settings) { s.Collector = app.CollectorSettings(f) }

type linkFlags struct {
	CodeStrategy   string        `default:"scrambled" enum:"scrambled,sequence,hashids,md5" help:"How codes are made: scrambled, sequence, hashids or md5."`
	CodeAlphabet   string        `default:"base62" help:"Characters of codes: base62, base36, readable (for print, with no look-alikes), or the characters themselves."`
	CodeLength     int           `default:"7" help:"Length of the shortest code, from 3 to 12. Codes grow when a length is used up."`
	CodeSalt       string        `help:"Key of the scrambled and hashids strategies. A random one is stored if not set."`
	DefaultTTL     time.Duration `name:"default-ttl" help:"Lifetime of links that name no expiry, such as 720h. None if not set."`
	AllowedSchemes []string      `help:"Schemes allowed in destinations beside http and https, such as mailto,tel."`
}

func (f linkFlags) apply(s *app.Settings) { s.Links = app.LinksSettings(f) }

type adoptFlag struct {
	Adopt []string `enum:"clicks,spool,topic" placeholder:"PART" help:"For one start, go on with a part that is missing or another install's: clicks, spool or topic. The message that refuses the part says what follows."`
}

func (f adoptFlag) apply(s *app.Settings) { s.Adopt = f.Adopt }

type accountFlags struct {
	InitialAPIKey string `name:"initial-api-key" placeholder:"KEY" help:"On the first start only, becomes an API key with full rights in the first workspace and over the instance."`

	oidcFlags  `embed:""`
	mailFlags  `embed:""`
	alertFlags `embed:""`
}

func (f accountFlags) apply(s *app.Settings) {
	s.InitialAPIKey = f.InitialAPIKey
	f.oidcFlags.apply(s)
	f.mailFlags.apply(s)
	f.alertFlags.apply(s)
}
