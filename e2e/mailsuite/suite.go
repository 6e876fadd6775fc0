package mailsuite

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/hooksuite"
)

// Suite is an install that was started with its inbox's Env and with hooksuite.Env.
type Suite struct {
	Admin harness.Client
	Inbox *Inbox
	// Links is the link store, in which a test makes a report overdue.
	Links *sql.DB
}

// Run runs the suite, all at once, since it mostly waits.
func (s Suite) Run(t *testing.T) {
	var running sync.WaitGroup
	defer running.Wait()
	for name, test := range map[string]func(*testing.T, harness.Client){
		"an invitation and a reset arrive, and their links work":  s.accounts,
		"a report has the right numbers, and can be unsubscribed": s.numbers,
		"each overdue period is sent once, and none unfinished":   s.overdue,
		"a report has the rights of whoever scheduled it":         s.rights,
	} {
		// A busy server refuses to hash many passwords at once, so the owners sign up in turn.
		owner := s.Admin.NewWorkspace(t, "R&D <Team>")
		running.Go(func() { t.Run(name, func(t *testing.T) { test(t, owner) }) })
	}
}

func (s Suite) accounts(t *testing.T, c harness.Client) {
	refused(t, c.Call(t, "POST", "/invitations", object{"role": "editor", "email": "a@example.com\r\nBcc: b@example.com"}), 422, "invalid_email")
	made(t, c, "/invitations", object{"role": "editor", "email": " Ada@example.com"})
	invitation := s.Inbox.await(t, "ada@example.com", 1)[0]
	harness.Equal(t, "the subject", invitation.Subject, "Join R&D <Team> on Hoptrail")
	has(t, invitation.HTML, "R&amp;D &lt;Team&gt;", "As an editor")
	stranger := c.Anonymous()
	stranger.Call(t, "POST", "/invitation/sign-up", object{"token": invitation.token(t, "invite"), "email": "ada@example.com", "password": harness.Password}).Expect(t, 201)

	stranger.Call(t, "POST", "/password-reset", object{"email": "ada@example.com", "language": "zh"})
	reset := s.Inbox.await(t, "ada@example.com", 2)[1]
	harness.Equal(t, "the subject", reset.Subject, "设置新的 Hoptrail 密码")
	stranger.Call(t, "PUT", "/password-reset", object{"token": reset.token(t, "reset"), "password": "another long one"}).Expect(t, 204)
	stranger.Call(t, "POST", "/session", object{"email": "ada@example.com", "password": "another long one"}).Expect(t, 200)

	s.Admin.Call(t, "POST", "/admin/mail/test", object{"email": "test@example.com"}).Expect(t, 204)
	s.Inbox.await(t, "test@example.com", 1)
	has(t, string(s.Admin.Call(t, "GET", "/admin/mail", nil).Body), `"type":"invitation","to":"ada@example.com","state":"delivered"`)
}

// noonZone is a zone in which it is about noon, so that no day ends while a test runs. today is its date.
func noonZone() (zone *time.Location, today time.Time) {
	zone, _ = time.LoadLocation(fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12))
	year, month, day := time.Now().In(zone).Date()
	return zone, time.Date(year, month, day, 0, 0, 0, 0, zone)
}

// clicks are those of count visitors.
func clicks(slug string, at time.Time, count int, referrer string) (all []harness.PastClick) {
	for i := range count {
		all = append(all, harness.PastClick{Slug: slug, Time: at.Add(time.Duration(i) * time.Second), IP: fmt.Sprint("10.0.0.", i+1), Referrer: referrer})
	}
	return all
}

type schedule struct {
	ID, Problem  string
	Unsubscribed []string
	NextAt       time.Time `json:"next_at"`
}

func first(t *testing.T, c harness.Client) schedule {
	return harness.Get[harness.List[schedule]](t, c, "/scheduled-reports").Items[0]
}

// MakeDue makes a day's report due, as if Hoptrail had been down since. It covers the day before.
func MakeDue(t *testing.T, links *sql.DB, id string, day time.Time) {
	date := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, time.UTC)
	_, err := links.Exec("UPDATE report_schedules SET next_day = ?, due_at = 1, version = version + 1 WHERE id = ?", date.UnixMilli(), id)
	harness.Must(t, err)
}

func (s Suite) numbers(t *testing.T, c harness.Client) {
	zone, today := noonZone()
	yesterday := today.AddDate(0, 0, -1)
	c.Create(t, object{"url": "https://example.com/a", "slug": "n-sale", "title": "<i>Sale</i>", "tags": []string{"spring"}})
	c.Create(t, object{"url": "https://example.com/b", "slug": "n-other"})
	// Forty visitors return at once. By the day's end the UTC day may be another, and they would count twice.
	const news = "https://news.example/"
	c.AddPastClicks(t, slices.Concat(
		clicks("n-sale", yesterday.Add(-time.Minute), 40, ""), clicks("n-sale", yesterday, 40, ""),
		clicks("n-sale", yesterday.Add(time.Minute), 40, news), clicks("n-sale", today.Add(-2*time.Minute), 110, news)[40:],
		clicks("n-sale", today, 7, ""), clicks("n-other", yesterday, 9, ""),
	))
	view := made(t, c, "/views", object{"name": "Spring", "range": "90d", "tz": zone.String(), "filters": object{"tag": []string{"spring"}}})
	plan := object{"view_id": view, "every": "day"}
	refused(t, c.Call(t, "POST", "/scheduled-reports", plan), 422, "no_receiver")
	plan["emails"] = []string{"bo at example.com"}
	refused(t, c.Call(t, "POST", "/scheduled-reports", plan), 422, "invalid_emails")
	hook := hooksuite.Add(t, c, object{"events": []string{"report"}}, hooksuite.OK)
	chat := hooksuite.Add(t, c, object{"events": []string{"alert"}, "format": "slack"}, hooksuite.OK)
	plan["emails"], plan["chat_id"] = []string{"bo@example.com", "BO@example.com", "cy@example.com"}, chat.ID
	id := made(t, c, "/scheduled-reports", plan)
	harness.Equal(t, "the first report", first(t, c).NextAt.Unix(), today.AddDate(0, 0, 1).Add(8*time.Hour).Unix())

	send := func(want string) {
		t.Helper()
		has(t, string(c.Call(t, "POST", "/scheduled-reports/"+id+"/send", nil).Expect(t, 202).Body), want)
	}
	send(`"mails":2,"webhooks":2`)
	report := s.Inbox.await(t, "bo@example.com", 1)[0]
	harness.Equal(t, "the subject", report.Subject, "Spring: "+yesterday.Format("2 Jan 2006"))
	has(t, report.Text, "Clicks: 150 (+275%)", "Visitors: 110 (+175%)", "<i>Sale</i>: 150 (+275%)", "news.example: 110 (from 0)", "Direct: 40 (±0%)",
		"+110 clicks with ", "news.example. The whole view changed by +110.", "tag=spring")
	has(t, report.HTML, "&lt;i&gt;Sale")
	harness.Eventually(t, patience, "requests", 2, func() int { return len(hook.Requests()) + len(chat.Requests()) })
	has(t, string(hook.Requests()[0].Body), `"type":"report"`, `"metric":"clicks"`, `"value":150`, `"compared":40`)
	has(t, string(chat.Requests()[0].Body), "Clicks: 150 (+275%)", "Direct: 40")

	address := strings.Trim(report.Headers["List-Unsubscribe"][0], "<>")
	has(t, address, "/unsubscribe/"+report.token(t, "unsubscribe"))
	has(t, report.Headers["List-Unsubscribe-Post"][0], "List-Unsubscribe=One-Click")
	for _, method := range []string{"HEAD", "GET", "POST", "POST"} {
		reply, err := c.Anonymous().Do(t.Context(), method, address, strings.NewReader("List-Unsubscribe=One-Click"), "Content-Type", "application/x-www-form-urlencoded")
		harness.Must(t, err)
		reply.Expect(t, 200)
		harness.Equal(t, "unsubscribed after "+method, len(first(t, c).Unsubscribed) == 1, method == "POST")
	}
	for _, plan["emails"] = range [][]string{{"cy@example.com"}, {"bo@example.com", "cy@example.com"}} {
		c.Call(t, "PUT", "/scheduled-reports/"+id, plan).Expect(t, 200)
	}
	c.Call(t, "PATCH", "/workspace", object{"language": "zh"}).Expect(t, 200)
	send(`"mails":1`)
	has(t, s.Inbox.await(t, "cy@example.com", 2)[1].Text, "点击：150", "直接访问：40", "退订")
	s.Inbox.await(t, "bo@example.com", 1)

	c.Call(t, "DELETE", "/views/"+view, nil).Expect(t, 204)
	c.Call(t, "POST", "/scheduled-reports/"+id+"/send", nil).Expect(t, 404)
	c.Call(t, "GET", "/subscription?token="+report.token(t, "unsubscribe"), nil).Expect(t, 404)
}

func (s Suite) overdue(t *testing.T, c harness.Client) {
	zone, today := noonZone()
	view := made(t, c, "/views", object{"name": "All"})
	plan := func(address string) string {
		return made(t, c, "/scheduled-reports", object{"view_id": view, "every": "day", "tz": zone.String(), "emails": []string{address}})
	}
	late, early := plan("late@example.com"), plan("early@example.com")
	// Its time has come by the clock, and as_of has not passed the end of its period.
	MakeDue(t, s.Links, early, today.AddDate(0, 0, 1))
	for range 2 {
		MakeDue(t, s.Links, late, today.AddDate(0, 0, -2))
		harness.Eventually(t, patience, "the next report", today.AddDate(0, 0, 1).Add(8*time.Hour).Unix(), func() int64 { return first(t, c).NextAt.Unix() })
	}
	for i, l := range s.Inbox.await(t, "late@example.com", 3) {
		harness.Equal(t, "the subject", l.Subject, "All: "+today.AddDate(0, 0, i-3).Format("2 Jan 2006"))
	}
	log := string(s.Admin.Call(t, "GET", "/admin/mail", nil).Body)
	harness.Equal(t, "letters in the outbox", [2]int{strings.Count(log, "late@"), strings.Count(log, "early@")}, [2]int{3, 0})
}

func (s Suite) rights(t *testing.T, owner harness.Client) {
	zone, today := noonZone()
	editor := owner.Invite(t, "editor")
	folder := owner.NewFolder(t, object{"name": "Board", "limited": true})
	owner.Create(t, object{"url": "https://example.com/m", "slug": "r-merger", "folder_id": folder})
	owner.Create(t, object{"url": "https://example.com/o", "slug": "r-open"})
	owner.AddPastClicks(t, slices.Concat(clicks("r-merger", today.Add(-time.Hour), 5, ""), clicks("r-open", today.Add(-time.Hour), 3, "")))
	plain := hooksuite.Add(t, owner, object{"events": []string{"report"}}, hooksuite.OK)
	trusted := hooksuite.Add(t, owner, object{"events": []string{"report"}, "limited_folders": true}, hooksuite.OK)
	plan := object{"view_id": made(t, owner, "/views", object{"name": "All", "tz": zone.String()}), "every": "day", "emails": []string{"di@example.com"}}
	id := made(t, owner, "/scheduled-reports", plan)
	path := "/scheduled-reports/" + id

	owner.Call(t, "POST", path+"/send", nil).Expect(t, 202)
	has(t, s.Inbox.await(t, "di@example.com", 1)[0].Text, "Clicks: 8 ", "r-merger")
	harness.Eventually(t, patience, "requests", 2, func() int { return len(plain.Requests()) + len(trusted.Requests()) })
	has(t, string(trusted.Requests()[0].Body), "Clicks: 8 ")
	editor.Call(t, "PUT", path, plan).Expect(t, 200)
	owner.Call(t, "POST", path+"/send", nil).Expect(t, 202)
	for _, text := range []string{string(plain.Requests()[0].Body), s.Inbox.await(t, "di@example.com", 2)[1].Text} {
		has(t, text, "Clicks: 3 ")
		harness.Equal(t, "the hidden link is named", strings.Contains(text, "r-merger"), false)
	}

	secret := made(t, owner, "/views", object{"name": "Board", "filters": object{"folder": []string{folder}}})
	hidden := "/scheduled-reports/" + made(t, owner, "/scheduled-reports", object{"view_id": secret, "every": "month"})
	harness.Equal(t, "the editor's list", len(harness.Get[harness.List[schedule]](t, editor, "/scheduled-reports").Items), 1)
	editor.Call(t, "PUT", hidden, plan).Expect(t, 404)
	editor.Call(t, "POST", hidden+"/send", nil).Expect(t, 404)
	editor.Call(t, "DELETE", hidden, nil).Expect(t, 404)
	has(t, string(owner.Call(t, "POST", hidden+"/send", nil).Body), `"webhooks":1`)

	owner.Call(t, "DELETE", "/members/"+harness.Get[struct{ User struct{ ID string } }](t, editor, "/me").User.ID, nil).Expect(t, 204)
	refused(t, owner.Call(t, "POST", path+"/send", nil), 409, "scheduler_gone")
	MakeDue(t, s.Links, id, today)
	harness.Eventually(t, patience, "the problem", "scheduler_gone", func() string { return first(t, owner).Problem })
	harness.Equal(t, "letters in the outbox", strings.Count(string(s.Admin.Call(t, "GET", "/admin/mail", nil).Body), `"di@`), 2)
}
