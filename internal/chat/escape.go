package chat

import (
	"regexp"
	"strings"
)

var (
	slackControls = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// Feishu and WeCom read tags such as <at> and <@name> in plain text, and have no way to escape them.
	tags = strings.NewReplacer("<", "＜", ">", "＞", "](", "] (")

	// urlOrMarkdown finds a sign of Markdown, but first any plain URL, which a backslash would break.
	urlOrMarkdown = regexp.MustCompile(`\bhttps?://[\w.:%/?=&#+-]+|[\\*_~|\x60<>\[\]#]`)
)

// silence puts a space of no width after each @, so that no chat takes what follows for a name or for everyone.
func silence(text string) string { return strings.ReplaceAll(text, "@", "@\u200b") }

func escapeSlack(text string) string { return slackControls.Replace(silence(text)) }

func escapeTags(text string) string { return tags.Replace(silence(text)) }

func escapeDiscord(text string) string {
	return urlOrMarkdown.ReplaceAllStringFunc(silence(text), func(found string) string {
		if len(found) == 1 {
			return `\` + found
		}
		return found
	})
}

// cut shortens a text to so many bytes, with an ellipsis and no half of a character.
func cut(text string, bytes int) string {
	const ellipsis = "…"
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes-len(ellipsis)], "") + ellipsis
}

// phrase makes what a user typed a short part of one line, so that it cannot pose as a line of ours.
func phrase(text string) string { return cut(strings.Join(strings.Fields(text), " "), 150) }
