package links

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/link"
)

// TestVisit describes a visitor. What it leaves out is unknown, and meets no rule.
type TestVisit struct {
	Country  string       `json:"country,omitempty" maxLength:"2" example:"DE"`
	Region   string       `json:"region,omitempty" maxLength:"200" example:"DE/Berlin"`
	Device   string       `json:"device,omitempty" enum:"desktop,mobile,tablet,other"`
	OS       string       `json:"os,omitempty" maxLength:"200" example:"iOS"`
	App      string       `json:"app,omitempty" maxLength:"200" example:"Instagram" doc:"The in-app browser."`
	Language string       `json:"language,omitempty" maxLength:"200" example:"de-AT"`
	Query    string       `json:"query,omitempty" maxLength:"8000" example:"utm_source=poster"`
	Time     time.Time    `json:"time,omitempty" doc:"Now by default."`
	Visitor  string       `json:"visitor,omitempty" maxLength:"200" doc:"Any text. The same text gets the same variant."`
	Rules    *[]link.Rule `json:"rules,omitempty" doc:"Rules to try in place of the saved ones."`
}

// TestResult is where the visitor would go.
type TestResult struct {
	Outcome     string  `json:"outcome" enum:"redirect,expired,used_up,not_started,unavailable"`
	URL         *string `json:"url" doc:"Null if the visitor would be turned away."`
	Rule        *string `json:"rule" doc:"The rule that decided."`
	Variant     *string `json:"variant"`
	AppURL      string  `json:"app_url,omitempty" doc:"The app that would be tried first, if any."`
	HasPassword bool    `json:"has_password" doc:"Whether the visitor would be asked for the password first."`
}

func (h Routes) test(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Body TestVisit
}) (*rest.Reply[TestResult], error) {
	v := in.Body
	trial, err := h.Links.Try(ctx, c.Actor, in.id(), link.Visitor{
		Country: v.Country, Region: v.Region, Device: v.Device, OS: v.OS, App: v.App,
		Language: v.Language, Query: v.Query, Time: v.Time, Identity: v.Visitor,
	}, v.Rules)
	return &rest.Reply[TestResult]{Body: TestResult{
		Outcome: trial.Outcome, URL: rest.OrNull(trial.URL), Rule: rest.OrNull(trial.Rule), Variant: rest.OrNull(trial.Variant), HasPassword: trial.Locked,
		AppURL: trial.AppURL,
	}}, err
}
