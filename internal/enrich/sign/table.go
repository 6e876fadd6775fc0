package sign

// words are in English, then in Chinese.
type words [2]string

// table gives each sign the name under which it is exported, and the sentence that shows it as evidence. A sign that
// speaks neither for nor against a person has no sentence.
var table = []struct {
	sign  Set
	name  string
	words words
}{
	{Head, "head", words{}},
	{NoAddress, "no_address", words{}},
	{SharedAddress, "shared_address", words{}},
	{Confirmed, "confirmed", words{"The visitor pressed Continue on the link's page.", "访客在链接页面上点击了“继续”。"}},
	{OwnNetwork, "own_network", words{"It came from a network that this workspace excludes as its own.", "它来自此工作区已排除的自有网络。"}},
	{MailFilter, "mail_filter", words{"It came from a network that only filters mail.", "它来自专门过滤邮件的网络。"}},
	{MetaNetwork, "meta_network", words{"It came from the servers with which Meta fetches links.", "它来自 Meta 用于抓取链接的服务器。"}},
	{ScrambledUTM, "scrambled_utm", words{"Its UTM values are the link's own, scrambled the way a mail scanner does it.", "它的 UTM 值是链接原值被邮件扫描器打乱后的结果。"}},
	{SignedAgent, "signed_agent", words{"It named itself an automated agent, with a Signature-Agent header.", "它通过 Signature-Agent 请求头表明自己是自动代理。"}},
	{Preloader, "preloader", words{"TikTok loaded it ahead of time, before anyone tapped.", "这是 TikTok 在无人点击时进行的预加载。"}},
	{Hosting, "hosting", words{"It came from the network of a hosting or security company.", "它来自云主机或安全服务商的网络。"}},
	{OldBrowser, "old_browser", words{"Its browser updates itself, yet was over four years old.", "它的浏览器会自动更新，版本却已落后四年以上。"}},
	{NoFetchMode, "no_fetch_mode", words{"It lacked the Sec-Fetch-Mode header, which this browser always sends.", "它缺少该浏览器必定发送的 Sec-Fetch-Mode 请求头。"}},
	{NoLanguage, "no_language", words{"It lacked the Accept-Language header, which browsers send.", "它没有像浏览器那样声明语言。"}},
	{Inspected, "inspected", words{}},
	{HeadThenGet, "head_then_get", words{"Seconds earlier, the same visitor probed this link with a HEAD request, as a mail scanner does.", "几秒钟前，同一访客像邮件扫描器那样用 HEAD 请求探测过此链接。"}},
	{Sweep, "sweep", words{"Its visitor opened many different links in a row, faster than a reader does.", "该访客接连打开了许多不同的链接，速度快过真人。"}},
	{Gateway, "gateway", words{"Its visitor opened a hundred or more different links within five minutes, as a mail gateway does.", "该访客像邮件网关那样，在五分钟内打开了上百个不同的链接。"}},
	{Converted, "converted", words{"It led to a conversion, which only a person's click does.", "它带来了转化，而只有真人的点击才会转化。"}},
	{MarkedBot, "marked_bot", words{"A member marked it as a bot's.", "一位成员将它标记为机器人。"}},
	{MarkedPerson, "marked_person", words{"A member marked it as a person's.", "一位成员将它标记为真人。"}},
}
