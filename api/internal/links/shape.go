package links

import (
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Link is a link as the API shows it.
type Link struct {
	ID       string   `json:"id"`
	URL      string   `json:"url"`
	Slug     string   `json:"slug"`
	Domain   string   `json:"domain"`
	ShortURL string   `json:"short_url"`
	Custom   bool     `json:"custom" doc:"Whether someone chose the slug."`
	Title    string   `json:"title"`
	Tags     []string `json:"tags"`
	Archived bool     `json:"archived" doc:"An archived link is listed apart, and still redirects."`

	FolderID   *string `json:"folder_id"`
	ExternalID *string `json:"external_id" doc:"Your own id for the link, unique in the workspace."`
	CreatedBy  *string `json:"created_by" doc:"A user's id, or key- and an API key's id. Null for a link that a command or an earlier release made."`
	link.Extras

	CreatedAt time.Time      `json:"created_at"`
	UpdatedAt time.Time      `json:"updated_at"`
	DeletedAt *time.Time     `json:"deleted_at"`
	TakenDown bool           `json:"taken_down" doc:"Whether the instance's admin has stopped the link."`
	Broken    *link.Breakage `json:"broken,omitempty" doc:"Set while url fails the checks of destinations. Left out otherwise."`

	StartsAt    *time.Time `json:"starts_at"`
	ExpiresAt   *time.Time `json:"expires_at"`
	ExpiredURL  *string    `json:"expired_url"`
	MaxClicks   *int64     `json:"max_clicks"`
	HasPassword bool       `json:"has_password"`

	UsedClicks  *int64 `json:"used_clicks" doc:"How much of max_clicks is used, or null with no limit. Visits sent to expired_url use none."`
	Counting    bool   `json:"counting" doc:"Whether used_clicks may still lack some clicks from before the limit was set."`
	SimilarSlug string `json:"similar_slug,omitempty" doc:"Another chosen slug on the domain that differs from this one only in letter case. Lists and batches leave it out."`

	ForwardQuery   bool           `json:"forward_query"`
	RedirectStatus int            `json:"redirect_status" enum:"301,302,307,308"`
	PassClickID    bool           `json:"pass_click_id"`
	Rules          []link.Rule    `json:"rules"`
	Variants       []link.Variant `json:"variants"`

	Clicks        int64   `json:"clicks" doc:"People over the link's life, with the opening balance. It follows the statistics by a few seconds."`
	OpeningClicks int64   `json:"opening_clicks" doc:"The total that an import brought along. It has no dates, so it is in no statistics."`
	FormerDomain  *string `json:"former_domain" doc:"The unregistered host that an imported link was on."`
	Sample        bool    `json:"sample" doc:"Whether the demo command made the link."`

	Warnings []link.Warning `json:"warnings,omitempty" doc:"Likely mistakes in the destinations. Left out if there are none."`
}

func show(d *link.Directory, l link.Link) Link {
	var used *int64
	if l.MaxClicks > 0 {
		used = &l.UsedClicks
	}
	var broken *link.Breakage
	if l.Broken() {
		broken = &l.Breakage
	}
	var folder *string
	if l.Folder != 0 {
		folder = new(rest.ID(l.Folder))
	}
	return Link{
		ID: rest.ID(l.ID), URL: l.URL, Slug: l.Slug, Domain: d.Host(l.Domain), ShortURL: d.ShortURL(l.Address()),
		Custom: l.Custom, Title: l.Title, Tags: rest.OrEmpty(l.Tags), Archived: l.Archived,
		FolderID: folder, ExternalID: rest.OrNull(l.ExternalID), CreatedBy: rest.OrNull(l.CreatedBy), Extras: l.Extras,
		CreatedAt: l.CreatedAt, UpdatedAt: l.UpdatedAt, DeletedAt: rest.OrNull(l.DeletedAt), TakenDown: l.TakenDown, Broken: broken,
		StartsAt: rest.OrNull(l.StartsAt), ExpiresAt: rest.OrNull(l.ExpiresAt), ExpiredURL: rest.OrNull(l.ExpiredURL),
		MaxClicks: rest.OrNull(l.MaxClicks), HasPassword: l.PasswordHash != "", UsedClicks: used, Counting: l.Counting(),
		ForwardQuery: l.ForwardQuery, RedirectStatus: l.RedirectStatus, PassClickID: l.PassClickID,
		Rules: rest.OrEmpty(l.Rules), Variants: rest.OrEmpty(l.Variants),
		Clicks: l.Clicks, OpeningClicks: l.OpeningClicks, FormerDomain: rest.OrNull(l.FormerDomain), Sample: l.Sample, Warnings: l.Warnings(),
	}
}

// LinkOptions are the fields, other than the URL, that a request may send. The service checks their limits.
type LinkOptions struct {
	Slug     *string                  `json:"slug,omitempty" doc:"Up to 200 characters. A new link without one gets a generated code."`
	Domain   *string                  `json:"domain,omitempty" doc:"A registered host. Empty for the default domain."`
	Title    rest.Clearable[string]   `json:"title,omitempty" doc:"Up to 1,000 characters."`
	Tags     rest.Clearable[[]string] `json:"tags,omitempty" doc:"Up to 50, of up to 100 characters each."`
	Archived *bool                    `json:"archived,omitempty"`

	StartsAt    rest.Clearable[time.Time] `json:"starts_at,omitempty" doc:"Until then the link answers 404."`
	ExpiresAt   rest.Clearable[time.Time] `json:"expires_at,omitempty" doc:"From then on the link answers 410, or leads to expired_url. Null is never, whatever the default lifetime."`
	ExpiredURL  rest.Clearable[string]    `json:"expired_url,omitempty" doc:"Where visitors go once the link has expired or is used up."`
	FallbackURL rest.Clearable[string]    `json:"fallback_url,omitempty" doc:"Where the visitors of url go while the checks of destinations find it broken."`
	MaxClicks   rest.Clearable[int64]     `json:"max_clicks,omitempty" doc:"How many clicks by people the link allows over its life. Null or 0 is no limit."`
	Password    rest.Clearable[string]    `json:"password,omitempty" writeOnly:"true" doc:"Up to 1,024 bytes. Null or empty removes it."`

	ForwardQuery   *bool `json:"forward_query,omitempty" doc:"Append a visit's query to the destination. True by default."`
	RedirectStatus *int  `json:"redirect_status,omitempty" doc:"301, 302, 307 or 308; 302 by default. Browsers remember 301 and 308, which hides repeat clicks and later edits."`
	PassClickID    *bool `json:"pass_click_id,omitempty" doc:"Add hop_id to the destination, for reporting conversions."`

	Rules    rest.Clearable[[]link.Rule]    `json:"rules,omitempty" doc:"Up to 50. The first that a visitor meets decides."`
	Variants rest.Clearable[[]link.Variant] `json:"variants,omitempty" doc:"None, or from 2 to 10. They share the visitors whom no rule decides."`

	Preview rest.Clearable[link.Card] `json:"preview,omitempty" doc:"What chats and social networks show for the link. It replaces the link's as a whole."`

	FolderID   rest.Clearable[string]        `json:"folder_id,omitempty" doc:"Null is no folder."`
	ExternalID rest.Clearable[string]        `json:"external_id,omitempty" doc:"Your own id for the link: up to 255 characters, and unique in the workspace."`
	Metadata   rest.Clearable[link.Metadata] `json:"metadata,omitempty" doc:"Any JSON object of up to 2,048 bytes. It replaces the link's as a whole."`

	Aliases     rest.Clearable[link.Aliases] `json:"aliases,omitempty" doc:"Up to 20 further slugs on the link's domain. They replace the link's as a whole."`
	ForwardPath *bool                        `json:"forward_path,omitempty" doc:"Append what follows the slug and a slash to the destination's path."`
	InheritUTM  *bool                        `json:"inherit_utm,omitempty" doc:"Give the URLs of rules, variants and apps the UTM values of url that they lack."`
	OpenApp     *link.OpenApp                `json:"open_app,omitempty" doc:"On a phone, open this app, or else its store, or else the destination. An empty object opens none."`
}

func (o *LinkOptions) fields(url *string) link.Fields {
	return link.Fields{
		URL: url, Slug: o.Slug, Domain: o.Domain, Title: o.Title.Value, Tags: o.Tags.Value, Archived: o.Archived,
		StartsAt: o.StartsAt.Value, ExpiresAt: o.ExpiresAt.Value, ExpiredURL: o.ExpiredURL.Value,
		MaxClicks: o.MaxClicks.Value, Password: o.Password.Value,
		ForwardQuery: o.ForwardQuery, RedirectStatus: o.RedirectStatus, PassClickID: o.PassClickID,
		Rules: o.Rules.Value, Variants: o.Variants.Value, Folder: folderID(o.FolderID), ExternalID: o.ExternalID.Value,
		ExtraFields: link.ExtraFields{
			Aliases: o.Aliases.Value, ForwardPath: o.ForwardPath, InheritUTM: o.InheritUTM, OpenApp: o.OpenApp,
			FallbackURL: o.FallbackURL.Value, Metadata: o.Metadata.Value, Preview: o.Preview.Value,
		},
	}
}

// NewLink asks for a link.
type NewLink struct {
	URL string `json:"url" doc:"The destination, up to 32,000 bytes. https:// is added if it has no scheme." example:"https://example.com/sale"`
	LinkOptions
	Reuse  *bool `json:"reuse,omitempty" doc:"False makes a new link even if the same request already has one."`
	Upsert bool  `json:"upsert,omitempty" doc:"If a link has the external_id, give it the fields that were sent, and answer 200."`
}

func (n *NewLink) request() link.Request {
	return link.Request{Fields: n.fields(&n.URL), AlwaysNew: n.Reuse != nil && !*n.Reuse, Upsert: n.Upsert}
}

// LinkEdit changes the fields that it sends.
type LinkEdit struct {
	URL *string `json:"url,omitempty"`
	LinkOptions
	AddTags    []string `json:"add_tags,omitempty" maxItems:"50" doc:"Adds these and keeps the link's other tags, which tags would replace."`
	RemoveTags []string `json:"remove_tags,omitempty" maxItems:"50" doc:"Removes these, before add_tags is applied."`

	AddAliases    []string `json:"add_aliases,omitempty" maxItems:"20" doc:"Adds these and keeps the link's other aliases, which aliases would replace."`
	RemoveAliases []string `json:"remove_aliases,omitempty" maxItems:"20" doc:"Removes these, before add_aliases is applied."`
	KeepSlug      bool     `json:"keep_slug,omitempty" doc:"If slug changes, the old one becomes an alias, and goes on working."`
}

func (e *LinkEdit) changes() link.Fields {
	fields := e.fields(e.URL)
	fields.AddTags, fields.RemoveTags, fields.KeepSlug = e.AddTags, e.RemoveTags, e.KeepSlug
	fields.AddAliases, fields.RemoveAliases = e.AddAliases, e.RemoveAliases
	return fields
}
