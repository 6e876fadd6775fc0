package sign

import (
	"strings"
	"testing"
)

func TestEveryVerdictHasItsEvidenceInBothLanguages(t *testing.T) {
	for _, c := range []struct {
		signs             Set
		bot, reason, want string
	}{
		{NoAddress, "", "", "no_sign"},
		{NoLanguage, "", "", "no_language one_weak_sign"},
		{MailFilter | Confirmed, "", "", "confirmed mail_filter"},
		{Hosting | OldBrowser, "Unknown", "scanner", "hosting old_browser"},
		{SignedAgent, "Signed agent", "ai_crawler", "signed_agent"},
		{SignedAgent, "ChatGPT", "ai_crawler", "ai_crawler signed_agent"},
		{Head, "Unknown", "head_request", "head_request"},
		{0, "curl", "http_library", "http_library"},
	} {
		english, chinese := c.signs.Evidence(c.bot, c.reason, English), c.signs.Evidence(c.bot, c.reason, Chinese)
		var codes []string
		for i, s := range english {
			codes = append(codes, s.Code)
			if !strings.HasSuffix(s.Text, ".") || !strings.HasSuffix(chinese[i].Text, "。") {
				t.Errorf("%s reads %q and %q", s.Code, s.Text, chinese[i].Text)
			}
		}
		if got := strings.Join(codes, " "); got != c.want {
			t.Errorf("%q as %q has the evidence %q, want %q", c.signs, c.reason, got, c.want)
		}
	}
}
