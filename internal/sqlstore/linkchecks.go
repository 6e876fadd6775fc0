package sqlstore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/alert"
	"github.com/hoptrail/hoptrail/internal/deadlink"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// maxCheckedHost is the width of link_checks.host. A longer name cannot be looked up.
const maxCheckedHost = 300

type linkCheckRow struct {
	LinkID                      int64 `gorm:"primaryKey;autoIncrement:false"`
	WorkspaceID                 int64
	EditedAt, DueAt, AnsweredAt int64
	Failures                    int
	Host                        string
	Missed                      bool
}

func (linkCheckRow) TableName() string { return "link_checks" }

// CheckedWorkspaces returns the workspaces that have turned the checks of destinations on.
func (s *Store) CheckedWorkspaces(ctx context.Context) (ids []int64, err error) {
	err = s.read(ctx).Model(&alertSettingsRow{}).Where("check_destinations = 1").Order("workspace_id").Pluck("workspace_id", &ids).Error
	return ids, err
}

// DueLinks implements deadlink.Store. A broken link that has expired is among them, so that its state is cleared.
func (s *Store) DueLinks(ctx context.Context, workspace int64, now time.Time, limit int) (due []link.Link, err error) {
	for _, shelf := range []link.Shelf{link.Active, link.Archive} {
		links, err := findLinks(s.read(ctx).Table(s.linksBy("links_by_clicks")).Select("links.*").
			Joins("LEFT JOIN link_checks c ON c.link_id = links.id").
			Where("links.workspace_id = ? AND shelf = ? AND max_clicks = 0 AND sample = 0", workspace, shelf).
			Where("starts_at <= @now AND (expires_at = 0 OR expires_at > @now OR broken_at > 0)", map[string]any{"now": millis(now)}).
			Where("c.link_id IS NULL OR c.due_at <= ? OR c.edited_at <> links.updated_at", millis(now)).
			Order("clicks DESC, links.id DESC").Limit(limit))
		if err != nil {
			return nil, err
		}
		due = append(due, links...)
	}
	slices.SortStableFunc(due, func(a, b link.Link) int { return cmp.Compare(b.Clicks, a.Clicks) })
	return due[:min(len(due), limit)], nil
}

// AnsweringLinks implements deadlink.Store.
func (s *Store) AnsweringLinks(ctx context.Context, workspace int64, limit int) ([]link.Link, error) {
	var ids []int64
	err := s.read(ctx).Raw("SELECT max(link_id) FROM link_checks WHERE workspace_id = ? AND answered_at > 0 "+
		"GROUP BY host ORDER BY max(answered_at) DESC LIMIT ?", workspace, limit).Scan(&ids).Error
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return findLinks(s.read(ctx).Where("id IN ?", ids))
}

// EachLimitedLink implements deadlink.Store. Ids and changes commit in the order of their numbers, so it misses none.
func (s *Store) EachLimitedLink(ctx context.Context, after deadlink.Position, visit func(*link.Link)) (next deadlink.Position, err error) {
	if next.Link, err = s.LastLinkID(ctx); err != nil {
		return after, err
	}
	if next.Change, err = s.LastChange(ctx); err != nil || next == after {
		return after, err
	}
	queries := []*gorm.DB{s.read(ctx).Table("links").Where("max_clicks > 0")}
	if after != (deadlink.Position{}) {
		queries = []*gorm.DB{
			s.read(ctx).Table(s.linksByPrimaryKey()).Where("id > ? AND max_clicks > 0", after.Link),
			s.read(ctx).Table("link_changes c "+s.joinInOrder()+" links ON links.domain_id = c.domain_id AND links.slug = c.slug").
				Select("links.*").Where("c.seq > ? AND max_clicks > 0", after.Change),
		}
	}
	for _, query := range queries {
		if err := eachLinkOf(query, visit); err != nil {
			return after, err
		}
	}
	return next, nil
}

// eachLinkOf streams the links of a query.
func eachLinkOf(query *gorm.DB, visit func(*link.Link)) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var row linkRow
		if err := query.ScanRows(rows, &row); err != nil {
			return err
		}
		l, err := row.link()
		if err != nil {
			return err
		}
		visit(&l)
	}
	return rows.Err()
}

// UpdateChecks implements deadlink.Store.
func (s *Store) UpdateChecks(ctx context.Context, workspace int64, ids []int64, now time.Time, change func(*link.Link, *deadlink.Check) *outbox.Event) error {
	restored, err := s.RestoredAt(ctx)
	if err != nil {
		return err
	}
	return s.transact(ctx, func(tx *gorm.DB) error {
		if settings, err := lockAlertSettings(tx, workspace); err != nil || !settings.CheckDestinations {
			return err
		}
		links, err := lockLinks(tx, ids)
		if err != nil {
			return err
		}
		var rows []linkCheckRow
		if err := tx.Where("link_id IN ?", ids).Find(&rows).Error; err != nil {
			return err
		}
		checks := map[int64]deadlink.Check{}
		for _, r := range rows {
			checks[r.LinkID] = deadlink.Check{
				Edited: instant(r.EditedAt), DueAt: instant(r.DueAt), Failures: r.Failures, Host: r.Host, AnsweredAt: instant(r.AnsweredAt),
				Missed: r.Missed || r.DueAt < millis(restored),
			}
		}
		rows = rows[:0]
		var events []outbox.Event
		var skipped []linkAlertRow
		var stale []link.Address
		for i := range links {
			l, c, was := &links[i], checks[links[i].ID], links[i].Breakage
			if event := change(l, &c); event != nil {
				events = append(events, *event)
			} else if l.Broken() && was.Since.IsZero() {
				skipped = append(skipped, linkAlertRow{LinkID: l.ID, Kind: alert.Broken, Mark: millis(l.Breakage.Since), WorkspaceID: workspace})
			}
			rows = append(rows, linkCheckRow{
				LinkID: l.ID, WorkspaceID: workspace, EditedAt: millis(c.Edited), DueAt: millis(c.DueAt), AnsweredAt: millis(c.AnsweredAt),
				Failures: c.Failures, Host: c.Host[:min(len(c.Host), maxCheckedHost)], Missed: c.Missed,
			})
			if l.Breakage == was {
				continue
			}
			stale = append(stale, l.Addresses()...)
			if err := tx.Exec("UPDATE links SET broken_at = ?, broken_cause = ? WHERE id = ?", millis(l.Breakage.Since), l.Breakage.Cause, l.ID).Error; err != nil {
				return err
			}
		}
		if err := insertAll(tx.Clauses(clause.OnConflict{UpdateAll: true}).Session(&gorm.Session{}), rows); err != nil {
			return err
		}
		if err := insertAll(tx, skipped); err != nil {
			return err
		}
		if err := publish(tx, events...); err != nil {
			return err
		}
		return announce(tx, now, stale...)
	})
}

// forgetChecks clears all that checks have found in a workspace, or its visitors would go to fallbacks for ever.
func forgetChecks(tx *gorm.DB, workspace int64, now time.Time) error {
	const broken = "workspace_id = ? AND broken_at > 0"
	links, err := findLinks(tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Select("id, domain_id, slug, extras").Where(broken, workspace))
	if err != nil {
		return err
	}
	var stale []link.Address
	for i := range links {
		stale = append(stale, links[i].Addresses()...)
	}
	for _, statement := range []string{"UPDATE links SET broken_at = 0, broken_cause = '' WHERE " + broken, "DELETE FROM link_checks WHERE workspace_id = ?"} {
		if err := tx.Exec(statement, workspace).Error; err != nil {
			return err
		}
	}
	return announce(tx, now, stale...)
}
