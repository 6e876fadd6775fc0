package auditlog

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/audit"
	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	created = "created"
	updated = "updated"
	deleted = "deleted"
)

// watch follows one call of a logged route.
type watch struct {
	rule
	rest.Call
	router *rest.Router
	// id is the one in the route's path, or "".
	id string
	// before holds the things that the rule's GET route showed before the change.
	before []object
	logs   []int64
}

// observer logs the calls of the routes that have a rule.
func observer(r *rest.Router) rest.Observer {
	return func(ctx context.Context, call rest.Call) (func(any, error), error) {
		rule, logged := ruleOf(call.Route)
		if !logged {
			return nil, nil
		}
		w := &watch{rule: rule, Call: call, router: r, id: pathID(call.In)}
		var err error
		if w.before, err = w.read(ctx); err != nil {
			return nil, err
		}
		// A user who is about to be deleted has workspaces only now.
		w.logs = w.audience(ctx)
		return func(out any, err error) {
			if err == nil {
				w.record(context.WithoutCancel(ctx), objectOf(bodyOf(out)))
			}
		}, nil
	}
}

// audience returns the logs that the route's entry goes to.
func (w *watch) audience(ctx context.Context) []int64 {
	_, path, _ := strings.Cut(w.Route, " ")
	switch {
	case strings.HasPrefix(path, "/me/"):
		return w.router.Accounts.LogsOf(ctx, w.Caller.User)
	case strings.HasPrefix(path, "/admin/users/"):
		return w.router.Accounts.LogsOf(ctx, rest.ParseID(w.id))
	case strings.HasPrefix(path, "/admin/"), w.thing == "domain" && rest.ParseID(w.id) == link.DefaultDomain:
		return []int64{audit.Instance}
	}
	return []int64{w.Caller.Workspace}
}

// read returns the things that the rule's GET route shows now.
func (w *watch) read(ctx context.Context) ([]object, error) {
	if w.shownBy == "" {
		return nil, nil
	}
	reader := w.router.Reader(w.shownBy)
	if reader == nil {
		return nil, fmt.Errorf("the audit log's rule for %s names %s, which has no GET route", w.Route, w.shownBy)
	}
	out, err := reader(ctx, w.Caller)
	if err != nil {
		return nil, err
	}
	return objectOf(bodyOf(out)).list(w.within), nil
}

// pick returns the thing with an id. A route that has no id is about the only thing that there is.
func pick(things []object, id string) object {
	if i := slices.IndexFunc(things, func(o object) bool { return id == "" || strings.EqualFold(o.id(), id) }); i >= 0 {
		return things[i]
	}
	return nil
}

func (w *watch) record(ctx context.Context, reply object) {
	before, after := pick(w.before, w.id), reply
	switch {
	case w.verb == created:
		// Some routes answer with what was there already.
		before = pick(w.before, reply.id())
	case w.verb == deleted:
		after = nil
	case w.shownBy != "" && (w.verb != updated || reply == nil):
		now, err := w.read(ctx)
		if err != nil {
			w.router.Log.Error("the audit log cannot tell what a request has changed", "route", w.Route, "error", err)
			w.write(ctx, before, nil)
			return
		}
		after = pick(now, w.id)
	}
	changes := differences(before, after, requestFields(w.In, strings.HasPrefix(w.Route, http.MethodPatch)))
	switch {
	case w.only != "" && text(before[w.only]) == text(after[w.only]):
	case w.verb == deleted && before == nil:
	case w.verb == deleted:
		w.write(ctx, before, nil)
	case w.verb == created && before == nil:
		w.write(ctx, after, changes)
	case w.verb == created || w.verb == updated && w.shownBy != "":
		if w.verb = updated; len(changes) > 0 {
			w.write(ctx, after, changes)
		}
	default:
		// The request of a deed holds proofs such as a password, which are no changes.
		w.write(ctx, merged(after, before), nil)
	}
}

func merged(a, b object) object {
	all := object{}
	maps.Copy(all, a)
	maps.Copy(all, b)
	return all
}

func (w *watch) write(ctx context.Context, thing object, changes []audit.Change) {
	// What the admin does to one workspace, its owners are told too.
	if of, ok := thing["workspace"].(map[string]any); ok {
		w.logs = append(w.logs, rest.ParseID(text(of["id"])))
	}
	if w.thing == "account" {
		thing = nil
	}
	event := audit.Event{Action: w.thing + "." + w.verb, Target: thing.name(), TargetID: text(thing["id"]), Changes: changes}
	w.router.Accounts.Record(ctx, w.Caller.Actor, event, w.logs...)
}
