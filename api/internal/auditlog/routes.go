// Package auditlog serves the audit logs, and writes to them what the API's other routes change. rules.go says which.
package auditlog

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/audit"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

const exportPage = 1000

// AuditEntry is one thing that happened.
type AuditEntry struct {
	ID       string        `json:"id"`
	At       time.Time     `json:"at"`
	Action   string        `json:"action" doc:"A kind of thing and what became of it, such as key.created."`
	Actor    *string       `json:"actor" doc:"A user's address, or the name of a key or command. Null for a failed sign-in."`
	ActorID  *string       `json:"actor_id" doc:"A user's id, or key- and an API key's id."`
	Target   *string       `json:"target" doc:"What the thing was called then."`
	TargetID *string       `json:"target_id"`
	Changes  []AuditChange `json:"changes"`
	IP       *string       `json:"ip"`
	Agent    *string       `json:"user_agent"`
}

// AuditChange is one field of what an entry is about.
type AuditChange audit.Change

// Selection narrows a log.
type Selection struct {
	Action string    `query:"action" maxLength:"100" doc:"An action, or the part before its dot."`
	Search string    `query:"search" maxLength:"300" doc:"A part of the actor, the target or the IP address."`
	From   time.Time `query:"from" doc:"The first instant."`
	To     time.Time `query:"to" doc:"The instant after the last."`
}

func (s Selection) filter() audit.Filter {
	return audit.Filter{Action: strings.ToValidUTF8(s.Action, "?"), Search: strings.ToValidUTF8(strings.TrimSpace(s.Search), "?"), From: s.From, To: s.To}
}

// log reads a page of one of the two kinds of log.
type log func(ctx context.Context, by account.Actor, f audit.Filter, limit int) ([]audit.Entry, error)

// Mount adds the routes, and starts to log the changes of all others.
func Mount(r *rest.Router) {
	r.Observer = observer(r)
	log(r.Accounts.AuditLog).mount(r, rest.Owner, "Workspaces", "", "AuditLog", "the workspace's audit log")
	log(r.Accounts.InstanceAuditLog).mount(r, rest.Admin, "Admin", "/admin", "InstanceAuditLog", "the instance's audit log")
}

func (read log) mount(r *rest.Router, access rest.Access, tag, prefix, id, name string) {
	rest.Handle(r, access, rest.Route(tag, "GET "+prefix+"/audit", http.StatusOK, "list"+id, "List "+name+", newest first"), read.list)
	export := rest.Route(tag, "GET "+prefix+"/exports/audit", http.StatusOK, "export"+id, "Download "+name)
	export.Responses = map[string]*huma.Response{"200": {Description: "The file", Content: map[string]*huma.MediaType{
		sheet.CSV.ContentType(): rest.File(), sheet.XLSX.ContentType(): rest.File(), sheet.NDJSON.ContentType(): rest.File(),
	}}}
	rest.Handle(r, access, export, func(ctx context.Context, caller rest.Caller, in *exportInput) (*huma.StreamResponse, error) {
		return r.Stream(func(w http.ResponseWriter) error { return read.export(ctx, caller.Actor, in, w) }), nil
	})
}

type listInput struct {
	Selection
	Cursor string `query:"cursor" maxLength:"100"`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
}

func (read log) list(ctx context.Context, caller rest.Caller, in *listInput) (*rest.Reply[rest.List[AuditEntry]], error) {
	f := in.filter()
	if in.Cursor != "" {
		if f.Before = rest.ParseID(in.Cursor); f.Before < 0 {
			return nil, fault.BadField("cursor", "This is not a cursor that the audit log gave out.")
		}
	}
	entries, err := read(ctx, caller.Actor, f, in.Limit+1)
	next := ""
	if len(entries) > in.Limit {
		entries = entries[:in.Limit]
		next = rest.ID(entries[in.Limit-1].ID)
	}
	return rest.ListOf(entries, next, show), err
}

func show(e audit.Entry) AuditEntry {
	changes := make([]AuditChange, len(e.Changes))
	for i, c := range e.Changes {
		changes[i] = AuditChange(c)
	}
	return AuditEntry{
		ID: rest.ID(e.ID), At: e.At, Action: e.Action, Actor: rest.OrNull(e.Actor), ActorID: rest.OrNull(e.ActorID),
		Target: rest.OrNull(e.Target), TargetID: rest.OrNull(e.TargetID), Changes: changes, IP: rest.OrNull(e.IP), Agent: rest.OrNull(e.Agent),
	}
}

type exportInput struct {
	Selection
	Format sheet.Format `query:"format" default:"csv" enum:"csv,xlsx,ndjson"`
}

func (read log) export(ctx context.Context, by account.Actor, in *exportInput, w http.ResponseWriter) error {
	f := in.filter()
	entries, err := read(ctx, by, f, exportPage)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", in.Format.ContentType())
	w.Header().Set("Content-Disposition", `attachment; filename="hoptrail-audit-`+time.Now().UTC().Format(time.DateOnly)+"."+string(in.Format)+`"`)
	file, err := sheet.NewWriter(w, in.Format, []string{"id", "at", "action", "actor", "actor_id", "target", "target_id", "changes", "ip", "user_agent"})
	if err != nil {
		return err
	}
	defer file.Close()
	for len(entries) > 0 {
		for _, e := range entries {
			if err := file.Write(rest.ID(e.ID), e.At, e.Action, e.Actor, e.ActorID, e.Target, e.TargetID, text(e.Changes), e.IP, e.Agent); err != nil {
				return err
			}
			f.Before = e.ID
		}
		if entries, err = read(ctx, by, f, exportPage); err != nil {
			return err
		}
	}
	return file.Finish()
}
