package mail

import (
	"context"
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// Publisher is the link store, which holds the outbox.
type Publisher interface {
	Publish(ctx context.Context, events ...outbox.Event) error
}

// Accounts writes the letters that accounts need.
type Accounts struct {
	Outbox Publisher
	Now    func() time.Time
}

// Words returns a function that picks the English or the Chinese format, and fills it in.
func Words(language string) func(english, chinese string, values ...any) string {
	return func(english, chinese string, values ...any) string {
		return fmt.Sprintf(outbox.Text{English: english, Chinese: chinese}.In(language), values...)
	}
}

// MailReset implements account.ResetMailer.
func (a Accounts) MailReset(ctx context.Context, to account.User, link account.ResetLink, language string) error {
	say := Words(language)
	letter := Letter{
		Language: language, Expires: link.ExpiresAt,
		Subject: say("Choose a new Hoptrail password", "设置新的 Hoptrail 密码"),
		Parts: []Part{{Text: say("Someone asked for a new password for %s. The link works once, for an hour.",
			"有人为 %s 申请了新密码。链接一小时内有效，只能使用一次。", to.Email)}},
		Button: &Button{Label: say("Choose a password", "设置密码"), URL: link.URL},
		Footer: say("If that was not you, do nothing. Your password stays as it is.", "如果不是你本人操作，请忽略这封邮件，密码不会改变。"),
	}
	return a.Outbox.Publish(ctx, letter.Event(to.Email, 0, "reset", a.Now()))
}

var roleWords = map[account.Role]outbox.Text{
	account.Viewer: {English: "As a viewer, you can see its links and their statistics.", Chinese: "作为查看者，你可以查看其中的链接和统计。"},
	account.Editor: {English: "As an editor, you can make and change its links, and see their statistics.", Chinese: "作为编辑者，你可以创建和修改链接，并查看统计。"},
	account.Owner:  {English: "As an owner, you can manage its links, members and settings.", Chinese: "作为所有者，你可以管理链接、成员和设置。"},
}

// MailInvitation implements account.InvitationMailer.
func (a Accounts) MailInvitation(ctx context.Context, i account.MailedInvitation) error {
	w := i.Workspace
	say := Words(w.Language)
	letter := Letter{
		Language: w.Language, Expires: i.ExpiresAt,
		Subject: say("Join %s on Hoptrail", "邀请你加入 Hoptrail 上的 %s", w.Name),
		Parts: []Part{
			{Text: say("%s invites you to the workspace %s.", "%s 邀请你加入工作区 %s。", i.From, w.Name)},
			{Text: roleWords[i.Role].In(w.Language)},
		},
		Button: &Button{Label: say("Accept the invitation", "接受邀请"), URL: i.URL},
		Footer: say("The link works once, for seven days. If you did not expect it, do nothing.", "链接七天内有效，只能使用一次。如果这与你无关，请忽略这封邮件。"),
	}
	return a.Outbox.Publish(ctx, letter.Event(i.To, w.ID, "invitation", a.Now()))
}
