package link

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	maxTemplates      = 200
	maxUTMValueLength = 200
)

// UTM holds a campaign's parameters, as people read them and not percent-encoded. An empty one is not set.
type UTM struct {
	Source   string `json:"utm_source" required:"false"`
	Medium   string `json:"utm_medium" required:"false"`
	Campaign string `json:"utm_campaign" required:"false"`
	Term     string `json:"utm_term" required:"false"`
	Content  string `json:"utm_content" required:"false"`
}

// Template is a set of UTM values that a workspace has saved for its editors. No link refers to it.
type Template struct {
	ID   int64
	Name string
	UTM  UTM
}

// TemplateStore keeps UTM templates.
type TemplateStore interface {
	// Templates returns a workspace's templates by name.
	Templates(ctx context.Context, workspace int64) ([]Template, error)
	// SaveTemplate adds a template that has no id and sets it, or else replaces the one with its id.
	SaveTemplate(ctx context.Context, workspace int64, t *Template) error
	DeleteTemplate(ctx context.Context, workspace, id int64) error
}

// Templates returns the workspace's UTM templates by name.
func (s *Service) Templates(ctx context.Context, actor account.Actor) ([]Template, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	return s.store.Templates(ctx, actor.Workspace)
}

// SaveTemplate adds a template that has no id, or else replaces the one with its id.
func (s *Service) SaveTemplate(ctx context.Context, actor account.Actor, t Template) (Template, error) {
	if err := actor.MayEdit(); err != nil {
		return t, err
	}
	if err := t.clean(); err != nil {
		return t, err
	}
	all, err := s.store.Templates(ctx, actor.Workspace)
	if err != nil {
		return t, err
	}
	if t.ID == 0 && len(all) >= maxTemplates {
		return t, fault.New(fault.Conflict, "limit_reached", "A workspace may have at most %d UTM templates. Delete one first.", maxTemplates)
	}
	err = s.store.SaveTemplate(ctx, actor.Workspace, &t)
	return t, err
}

// DeleteTemplate removes a template. The links that were made with it keep their values.
func (s *Service) DeleteTemplate(ctx context.Context, actor account.Actor, id int64) error {
	if err := actor.MayEdit(); err != nil {
		return err
	}
	return s.store.DeleteTemplate(ctx, actor.Workspace, id)
}

func (t *Template) clean() (err error) {
	for _, value := range []*string{&t.UTM.Source, &t.UTM.Medium, &t.UTM.Campaign, &t.UTM.Term, &t.UTM.Content} {
		if *value = strings.TrimSpace(*value); utf8.RuneCountInString(*value) > maxUTMValueLength || strings.ContainsFunc(*value, unicode.IsControl) {
			return fault.BadField("utm", "The value that starts with %.20q must be one line of at most %d characters.", *value, maxUTMValueLength)
		}
	}
	if t.UTM == (UTM{}) {
		return fault.BadField("utm", "A template needs at least one UTM value.")
	}
	t.Name, err = cleanLabel("name", t.Name)
	return err
}
