package app

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/chat"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/scheduled"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

// MailSettings name the mail server and the sender.
type MailSettings = mail.Settings

// openMail leaves n.mail nil if no server is named.
func (n *node) openMail() (err error) {
	if n.settings.Mail != (MailSettings{}) {
		n.mail, err = mail.NewServer(n.settings.Mail)
	}
	return err
}

// startScheduledReports runs beside the API, which knows the dashboard's address. Its jobs are a group of their own, so
// that a slow report holds up no delivery.
func (n *node) startScheduledReports(s *Services, adminURL string) *scheduled.Service {
	reports := &scheduled.Service{
		Store: n.store, Accounts: s.Accounts, Views: s.Views, Stats: s.Stats, Now: time.Now,
		AdminURL: adminURL, Mail: n.mail != nil, Extras: throttle.New[int64](),
		IsChat: func(format string) bool {
			isChat, _ := chat.Lookup(format)
			return isChat
		},
		AsOf: func(ctx context.Context) (time.Time, error) {
			health, err := n.monitor.Health(ctx)
			return health.AsOf, err
		},
	}
	n.startJobs("scheduled_reports", reports.Jobs)
	return reports
}
