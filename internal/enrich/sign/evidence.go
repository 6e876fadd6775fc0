package sign

import "github.com/hoptrail/hoptrail/internal/enrich/useragent"

// Language is one that evidence can be worded in.
type Language int

// The languages.
const (
	English Language = iota
	Chinese
)

// Sentence is one piece of the evidence for a verdict.
type Sentence struct {
	// Code is the name of a sign or of a reason, or else no_sign or one_weak_sign.
	Code string
	Text string
}

// reasons has a sentence for each reason that rests on something other than signs.
var reasons = map[string]words{
	useragent.ReasonPreview:    {"Its user agent is that of an app that draws link previews.", "它的用户代理属于生成链接预览的应用。"},
	useragent.ReasonSearch:     {"Its user agent is that of a search engine's crawler.", "它的用户代理属于搜索引擎爬虫。"},
	useragent.ReasonAI:         {"Its user agent is that of an AI service.", "它的用户代理属于 AI 服务。"},
	useragent.ReasonScanner:    {"Its user agent is that of a security scanner.", "它的用户代理属于安全扫描器。"},
	useragent.ReasonMonitor:    {"Its user agent is that of a monitoring service.", "它的用户代理属于监控服务。"},
	useragent.ReasonHeadless:   {"Its user agent is that of a browser run by a script.", "它的用户代理属于由脚本控制的浏览器。"},
	useragent.ReasonLibrary:    {"Its user agent is that of a script or a tool.", "它的用户代理属于脚本或工具。"},
	useragent.ReasonDeclared:   {"Its user agent describes a program.", "它的用户代理自称是程序。"},
	useragent.ReasonNotBrowser: {"Its user agent names no browser or personal device.", "它的用户代理没有提到任何浏览器或个人设备。"},
	useragent.ReasonNoAgent:    {"It sent no user agent.", "它没有发送用户代理。"},
	useragent.ReasonHead:       {"It sent a HEAD request, which checks a link without opening it.", "它发送的是 HEAD 请求，只检查链接而不打开。"},
	ReasonImported:             {"The imported file calls it a bot.", "导入的文件将它标记为机器人。"},
}

var (
	noSign      = words{"Nothing that was recorded points to a machine.", "记录中没有任何机器访问的迹象。"}
	oneWeakSign = words{"People show this too, so alone it is not enough.", "真人也会出现这种情况，仅凭这一点不足以判定。"}
)

// Evidence says why a click with these signs is counted as it is. The bot and the reason are empty for a person.
func (s Set) Evidence(bot, reason string, in Language) []Sentence {
	var sentences []Sentence
	// A sign may give the same reason as an agent does, and then the agent is no evidence.
	signsBot, signsReason := s.Verdict()
	if w, known := reasons[reason]; known && (bot != signsBot || reason != signsReason) {
		sentences = append(sentences, Sentence{reason, w[in]})
	}
	for _, row := range table {
		if s.Has(row.sign) && row.words[in] != "" {
			sentences = append(sentences, Sentence{row.name, row.words[in]})
		}
	}
	switch {
	case reason == "" && len(sentences) == 0:
		sentences = append(sentences, Sentence{"no_sign", noSign[in]})
	case reason == "" && len(sentences) == 1 && s.Has(Weak):
		sentences = append(sentences, Sentence{"one_weak_sign", oneWeakSign[in]})
	}
	return sentences
}
