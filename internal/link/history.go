package link

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
)

// Action is what was done to a link.
type Action string

// The actions.
const (
	Created    Action = "created"
	Imported   Action = "imported"
	Edited     Action = "edited"
	Deleted    Action = "deleted"
	Restored   Action = "restored"
	TakenDown  Action = "taken_down"
	Reinstated Action = "reinstated"
)

// Entry is one step in a link's history.
type Entry struct {
	ID     int64
	At     time.Time
	Actor  string
	Action Action
	Edits  []Edit
}

// Edit is the change of one field.
type Edit struct {
	Field string `json:"field" doc:"As named in a link."`
	From  string `json:"from" doc:"Empty for none. Lists are JSON, and a password is only ever shown as set."`
	To    string `json:"to"`
}

// History returns the newest entries of a link that come before an entry's id, or before none if that is 0.
func (s *Service) History(ctx context.Context, actor account.Actor, id, before int64, limit int) ([]Entry, error) {
	if _, err := s.Get(ctx, actor, id); err != nil {
		return nil, err
	}
	return s.store.History(ctx, id, before, limit)
}

// edits lists the fields in which two versions of a link differ.
func edits(before, after *Link, d *Directory) []Edit {
	var list []Edit
	was, is := describe(before, d), describe(after, d)
	for i := range was {
		if was[i] != is[i] {
			list = append(list, Edit{Field: was[i].field, From: was[i].value, To: is[i].value})
		}
	}
	if before.PasswordHash != after.PasswordHash {
		shown := map[bool]string{true: "set"}
		list = append(list, Edit{Field: "password", From: shown[before.PasswordHash != ""], To: shown[after.PasswordHash != ""]})
	}
	return list
}

type shownField struct{ field, value string }

func describe(l *Link, d *Directory) []shownField {
	limit := ""
	if l.MaxClicks > 0 {
		limit = strconv.FormatInt(l.MaxClicks, 10)
	}
	folder := ""
	if l.Folder != 0 {
		folder = strconv.FormatInt(l.Folder, 10)
	}
	fields := []shownField{
		{"url", l.URL}, {"slug", l.Slug}, {"domain", d.Host(l.Domain)}, {"title", l.Title}, {"tags", showList(l.Tags)},
		{"archived", strconv.FormatBool(l.Archived)}, {"starts_at", showTime(l.StartsAt)}, {"expires_at", showTime(l.ExpiresAt)},
		{"expired_url", l.ExpiredURL}, {"max_clicks", limit}, {"forward_query", strconv.FormatBool(l.ForwardQuery)},
		{"redirect_status", strconv.Itoa(l.RedirectStatus)}, {"pass_click_id", strconv.FormatBool(l.PassClickID)},
		{"rules", showList(l.Rules)}, {"variants", showList(l.Variants)}, {"external_id", l.ExternalID}, {"folder_id", folder},
	}
	for _, x := range ExtraTable {
		fields = append(fields, shownField{x.Name, x.JSON(&l.Extras)})
	}
	return fields
}

func showTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}

func showList[T string | Rule | Variant](list []T) string {
	if len(list) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(list) // These types always encode, once their times are checked.
	return string(encoded)
}
