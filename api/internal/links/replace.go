package links

import (
	"context"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Replacement rewrites a part of links' destinations, with their fallbacks and those of their rules, variants and apps.
type Replacement struct {
	IDs    []string `json:"ids" minItems:"1" maxItems:"1000"`
	Part   string   `json:"part" enum:"host,prefix" doc:"A host is matched whole. A prefix is the start of a URL, with its scheme."`
	From   string   `json:"from" maxLength:"2000" example:"old.example.com"`
	To     string   `json:"to" maxLength:"2000" example:"shop.example.com"`
	DryRun bool     `json:"dry_run,omitempty" doc:"Answer with what would change, and change nothing."`
}

// Rewrite is what a replacement does to one link. Links that it leaves alone have none.
type Rewrite struct {
	ID       string        `json:"id"`
	ShortURL string        `json:"short_url"`
	Edits    []link.Edit   `json:"edits" doc:"One for each URL. Its field is url, expired_url, or such as rules[0], variants[1] and open_app.ios.url."`
	Error    *rest.Problem `json:"error,omitempty" doc:"In a dry run: why this link would stop the replacement."`
}

func (h Routes) replace(ctx context.Context, c rest.Caller, in *struct{ Body Replacement }) (*rest.Reply[rest.List[Rewrite]], error) {
	directory, err := h.Links.Directory(ctx)
	if err != nil {
		return nil, err
	}
	replace := h.Links.Replace
	if in.Body.DryRun {
		replace = h.Links.PreviewReplace
	}
	rewrites, err := replace(ctx, c.Actor, parseIDs(in.Body.IDs), link.Replacement{Host: in.Body.Part == "host", From: in.Body.From, To: in.Body.To})
	return rest.ListOf(rewrites, "", func(r link.Rewrite) Rewrite {
		shown := Rewrite{ID: rest.ID(r.Link.ID), ShortURL: directory.ShortURL(r.Link.Address()), Edits: rest.OrEmpty(r.Edits)}
		if r.Err != nil {
			shown.Error = rest.ProblemOf(r.Err)
		}
		return shown
	}), err
}

func parseIDs(texts []string) []int64 {
	ids := make([]int64, len(texts))
	for i, text := range texts {
		ids[i] = rest.ParseID(text)
	}
	return ids
}
