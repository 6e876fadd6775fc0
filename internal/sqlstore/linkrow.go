package sqlstore

import (
	"encoding/json"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// rowsPerStatement keeps an INSERT of the widest table under SQLite's limit of 32,766 parameters.
const rowsPerStatement = 500

type linkRow struct {
	ID             int64 `gorm:"primaryKey;autoIncrement:false"`
	WorkspaceID    int64
	DomainID       int64
	Slug           string
	FoldedSlug     *string
	RequestHash    []byte
	Shelf          link.Shelf
	Clicks         int64
	OpeningClicks  int64
	UsedClicks     int64
	MaxClicks      int64
	CountingSince  int64
	EarlierClicks  int64
	Archived       bool
	TakenDown      bool
	Sample         bool
	ForwardQuery   bool
	PassClickID    bool
	RedirectStatus int
	CreatedAt      int64 `gorm:"autoCreateTime:false"`
	UpdatedAt      int64 `gorm:"autoUpdateTime:false"`
	DeletedAt      int64
	StartsAt       int64
	ExpiresAt      int64
	FormerDomain   *string
	PasswordHash   string
	URL            string
	ExpiredURL     string
	Title          string
	Tags           string
	Rules          string
	Variants       string
	SearchText     string
	FolderID       int64
	ExternalID     *string
	CreatedBy      string
	Extras         *string
	BrokenAt       int64
	BrokenCause    string
}

func (linkRow) TableName() string { return "links" }

func newLinkRow(l *link.Link) (linkRow, error) {
	row := linkRow{
		ID: l.ID, WorkspaceID: l.Workspace, DomainID: l.Domain, Slug: l.Slug, RequestHash: l.RequestHash, Shelf: l.Shelf(),
		Clicks: l.Clicks, OpeningClicks: l.OpeningClicks, UsedClicks: l.UsedClicks, MaxClicks: l.MaxClicks,
		CountingSince: millis(l.CountingSince), EarlierClicks: l.EarlierClicks,
		Archived: l.Archived, TakenDown: l.TakenDown, Sample: l.Sample,
		ForwardQuery: l.ForwardQuery, PassClickID: l.PassClickID, RedirectStatus: l.RedirectStatus,
		CreatedAt: millis(l.CreatedAt), UpdatedAt: millis(l.UpdatedAt), DeletedAt: millis(l.DeletedAt),
		StartsAt: millis(l.StartsAt), ExpiresAt: millis(l.ExpiresAt),
		PasswordHash: l.PasswordHash, URL: l.URL, ExpiredURL: l.ExpiredURL, Title: l.Title, SearchText: l.SearchText(),
		FolderID: l.Folder, CreatedBy: l.CreatedBy, BrokenAt: millis(l.Breakage.Since), BrokenCause: l.Breakage.Cause,
	}
	if l.ExternalID != "" {
		row.ExternalID = new(l.ExternalID)
	}
	if extras := l.Extras; !extras.IsZero() {
		encoded, err := json.Marshal(l.Extras)
		if err != nil {
			return row, err
		}
		row.Extras = new(string(encoded))
	}
	if l.Custom {
		row.FoldedSlug = new(link.Fold(l.Slug))
	}
	if l.FormerDomain != "" {
		row.FormerDomain = new(l.FormerDomain)
	}
	err := errors.Join(encodeList(&row.Tags, l.Tags), encodeList(&row.Rules, l.Rules), encodeList(&row.Variants, l.Variants))
	return row, err
}

func (r *linkRow) link() (link.Link, error) {
	l := link.Link{
		ID: r.ID, Workspace: r.WorkspaceID, Domain: r.DomainID, Slug: r.Slug, Custom: r.FoldedSlug != nil,
		CreatedAt: instant(r.CreatedAt), UpdatedAt: instant(r.UpdatedAt), DeletedAt: instant(r.DeletedAt),
		TakenDown: r.TakenDown, Sample: r.Sample, RequestHash: r.RequestHash,
		Clicks: r.Clicks, OpeningClicks: r.OpeningClicks, UsedClicks: r.UsedClicks,
		CountingSince: instant(r.CountingSince), EarlierClicks: r.EarlierClicks, CreatedBy: r.CreatedBy,
		Breakage: link.Breakage{Since: instant(r.BrokenAt), Cause: r.BrokenCause},
		Settings: link.Settings{
			URL: r.URL, Title: r.Title, Archived: r.Archived, Folder: r.FolderID,
			StartsAt: instant(r.StartsAt), ExpiresAt: instant(r.ExpiresAt), ExpiredURL: r.ExpiredURL,
			MaxClicks: r.MaxClicks, PasswordHash: r.PasswordHash,
			ForwardQuery: r.ForwardQuery, RedirectStatus: r.RedirectStatus, PassClickID: r.PassClickID,
		},
	}
	if r.ExternalID != nil {
		l.ExternalID = *r.ExternalID
	}
	if r.Extras != nil {
		if err := json.Unmarshal([]byte(*r.Extras), &l.Extras); err != nil {
			return link.Link{}, fmt.Errorf("read link %d: %w", r.ID, err)
		}
	}
	if r.FormerDomain != nil {
		l.FormerDomain = *r.FormerDomain
	}
	if err := errors.Join(decodeList(r.Tags, &l.Tags), decodeList(r.Rules, &l.Rules), decodeList(r.Variants, &l.Variants)); err != nil {
		return link.Link{}, fmt.Errorf("read link %d: %w", r.ID, err)
	}
	return l, nil
}

// oneLink runs a query for a single link. One whose workspace is deleted comes back as deleted, long before it is erased.
func oneLink(query *gorm.DB) (link.Link, error) {
	var row struct {
		Link               linkRow `gorm:"embedded"`
		WorkspaceDeletedAt int64
	}
	query = query.Table("links").Select("links.*, COALESCE((SELECT w.deleted_at FROM workspaces w WHERE w.id = links.workspace_id), 0) AS workspace_deleted_at")
	if err := query.Take(&row).Error; err != nil {
		return link.Link{}, missing(err, "link")
	}
	row.Link.DeletedAt = max(row.Link.DeletedAt, row.WorkspaceDeletedAt)
	return row.Link.link()
}

// findLinks runs a query for links.
func findLinks(query *gorm.DB) ([]link.Link, error) {
	var rows []linkRow
	if err := query.Find(&rows).Error; err != nil {
		return nil, err
	}
	links := make([]link.Link, len(rows))
	for i := range rows {
		var err error
		if links[i], err = rows[i].link(); err != nil {
			return nil, err
		}
	}
	return links, nil
}

func encodeList[T any](text *string, list []T) error {
	if len(list) == 0 {
		return nil
	}
	encoded, err := json.Marshal(list)
	*text = string(encoded)
	return err
}

func decodeList[T any](text string, list *[]T) error {
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), list)
}

// convert maps rows to what they stand for.
func convert[Row, T any](rows []Row, each func(Row) T) []T {
	out := make([]T, len(rows))
	for i, row := range rows {
		out[i] = each(row)
	}
	return out
}
