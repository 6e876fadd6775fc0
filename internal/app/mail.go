package app

import "github.com/hoptrail/hoptrail/internal/mail"

// MailSettings name the mail server and the sender.
type MailSettings = mail.Settings

// openMail leaves n.mail nil if no server is named.
func (n *node) openMail() (err error) {
	if n.settings.Mail != (MailSettings{}) {
		n.mail, err = mail.NewServer(n.settings.Mail)
	}
	return err
}
