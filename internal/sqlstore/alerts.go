package sqlstore

import (
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/alert"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

type alertSettingsRow struct {
	WorkspaceID                                          int64 `gorm:"primaryKey;autoIncrement:false"`
	CheckDestinations, Traffic, Limits, Expiry, Pipeline bool
	Zone                                                 string
	JudgedTo, Dropped, DroppedAt, StuckAt                int64
	Stuck                                                bool
}

func (alertSettingsRow) TableName() string { return "alert_settings" }

func (r alertSettingsRow) settings() alert.Settings {
	return alert.Settings{
		Workspace: r.WorkspaceID, CheckDestinations: r.CheckDestinations, Traffic: r.Traffic, Limits: r.Limits, Expiry: r.Expiry,
		Pipeline: r.Pipeline, Zone: r.Zone, JudgedTo: instant(r.JudgedTo),
		Told: alert.Told{Dropped: r.Dropped, DroppedAt: instant(r.DroppedAt), Stuck: r.Stuck, StuckAt: instant(r.StuckAt)},
	}
}

// lockAlertSettings returns a row with everything off for a workspace that has none.
func lockAlertSettings(tx *gorm.DB, workspace int64) (row alertSettingsRow, err error) {
	err = tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Where("workspace_id = ?", workspace).Find(&row).Error
	return row, err
}

// AlertSettings returns a workspace's settings, which are all off until they are first changed.
func (s *Store) AlertSettings(ctx context.Context, workspace int64) (alert.Settings, error) {
	row := alertSettingsRow{WorkspaceID: workspace, Zone: "UTC"}
	err := s.read(ctx).Where("workspace_id = ?", workspace).Find(&row).Error
	return row.settings(), err
}

// AllAlertSettings returns the settings of the workspaces that have turned something on.
func (s *Store) AllAlertSettings(ctx context.Context) ([]alert.Settings, error) {
	return allRows(s.read(ctx).Where("1 IN (check_destinations, traffic, limits, expiry, pipeline)").Order("workspace_id"), alertSettingsRow.settings)
}

// ChangeAlertSettings implements alert.Store.
func (s *Store) ChangeAlertSettings(ctx context.Context, workspace int64, now time.Time, change func(*alert.Settings) ([]outbox.Event, error)) error {
	// The row is made outside the transaction, where two writers that both find it there would deadlock on MySQL.
	if err := s.write(ctx).Clauses(clause.OnConflict{DoNothing: true}).Create(&alertSettingsRow{WorkspaceID: workspace, Zone: "UTC"}).Error; err != nil {
		return err
	}
	return s.transact(ctx, func(tx *gorm.DB) error {
		row, err := lockAlertSettings(tx, workspace)
		if err != nil {
			return err
		}
		a := row.settings()
		events, err := change(&a)
		if err != nil {
			return err
		}
		if row.CheckDestinations && !a.CheckDestinations {
			if err := forgetChecks(tx, workspace, now); err != nil {
				return err
			}
		}
		err = tx.Select("*").Updates(&alertSettingsRow{
			WorkspaceID: workspace, CheckDestinations: a.CheckDestinations, Traffic: a.Traffic, Limits: a.Limits, Expiry: a.Expiry,
			Pipeline: a.Pipeline, Zone: a.Zone, JudgedTo: millis(a.JudgedTo),
			Dropped: a.Told.Dropped, DroppedAt: millis(a.Told.DroppedAt), Stuck: a.Told.Stuck, StuckAt: millis(a.Told.StuckAt),
		}).Error
		if err != nil {
			return err
		}
		return publish(tx, events...)
	})
}

// SetTrafficJudged implements alert.Store.
func (s *Store) SetTrafficJudged(ctx context.Context, to time.Time) error {
	return s.write(ctx).Exec("UPDATE alert_settings SET judged_to = ? WHERE traffic = 1 AND judged_to < ?", millis(to), millis(to)).Error
}

// AlertReaders returns the members of a workspace who have asked for its alerts by mail.
func (s *Store) AlertReaders(ctx context.Context, workspace int64) (readers []alert.Reader, err error) {
	err = s.read(ctx).Raw("SELECT u.id, u.email, u.admin FROM members m JOIN users u ON u.id = m.user_id "+
		"WHERE m.workspace_id = ? AND m.alert_mail = 1 ORDER BY u.id", workspace).Scan(&readers).Error
	return readers, err
}

// SetAlertMail says whether a member gets a workspace's alerts by mail. It ends with the membership.
func (s *Store) SetAlertMail(ctx context.Context, workspace, user int64, on bool) error {
	return matched(s.write(ctx).Exec("UPDATE members SET alert_mail = ? WHERE workspace_id = ? AND user_id = ?", on, workspace, user), "member")
}

// linkAlertRow says that a link was named in an alert. Mark is the expiry, the limit or the time of breaking that the
// alert was about, so a new one is told anew. SentAt is 0 for an alert that was skipped because of a restore.
type linkAlertRow struct {
	LinkID                    int64
	Kind                      alert.Kind
	Mark, WorkspaceID, SentAt int64
}

func (linkAlertRow) TableName() string { return "link_alerts" }

// UntoldLinks implements alert.Store. The links lack their destinations, which no alert shows.
func (s *Store) UntoldLinks(ctx context.Context, q alert.LinkQuery) ([]link.Link, error) {
	query, _ := s.untold(ctx, q)
	return findLinks(query.Select("id, workspace_id, domain_id, slug, title, tags, folder_id, clicks, expires_at, max_clicks, used_clicks, broken_at, broken_cause").Limit(q.Limit))
}

// untold returns the query of all untold links, and the column that holds their mark.
func (s *Store) untold(ctx context.Context, q alert.LinkQuery) (query *gorm.DB, mark string) {
	query = s.read(ctx).Where("workspace_id = ? AND shelf < ? AND taken_down = 0 AND sample = 0", q.Workspace, link.Bin).
		Where("expires_at = 0 OR expires_at > ?", millis(q.Now))
	switch q.Kind {
	case alert.Expiry:
		// A link that is used up has ended already.
		mark, query = "expires_at", query.Table(s.linksBy("links_expiring")).Order("expires_at").
			Where("expires_at > 0 AND expires_at BETWEEN ? AND ? AND (max_clicks = 0 OR used_clicks < max_clicks)", millis(q.Now), millis(q.ExpiresBy))
	case alert.Limit:
		mark, query = "max_clicks", query.Table(s.linksBy("links_limited")).
			Where("max_clicks > 0 AND max_clicks >= ? AND used_clicks * 100.0 / max_clicks >= ?", q.LeastLimit, q.UsedPercent)
	default:
		mark, query = "broken_at", query.Table(s.linksBy("links_broken")).Where("broken_at > 0")
	}
	return query.Where("NOT EXISTS (SELECT 1 FROM link_alerts a WHERE a.link_id = links.id AND a.kind = ? AND a.mark = links."+mark+")", q.Kind), mark
}

// skipDueAlerts takes the alerts that are due in a restored store as told. The install that was backed up may have sent them.
func (s *Store) skipDueAlerts(ctx context.Context) error {
	tables, err := s.tables(s.read(ctx))
	if err != nil || !slices.Contains(tables, "link_alerts") {
		return err
	}
	all, err := s.AllAlertSettings(ctx)
	for _, settings := range all {
		for _, kind := range settings.LinkKinds() {
			err = errors.Join(err, s.skipAlert(ctx, alert.DueQuery(settings.Workspace, kind, time.Now())))
		}
	}
	return err
}

// skipAlert names few columns, since the store has the archive's schema.
func (s *Store) skipAlert(ctx context.Context, q alert.LinkQuery) error {
	var due int64
	query, _ := s.untold(ctx, q)
	if err := query.Count(&due).Error; err != nil || due == 0 {
		return err
	}
	var rows []linkAlertRow
	query, mark := s.untold(ctx, q.Covered())
	if err := query.Select("id AS link_id, workspace_id, " + mark + " AS mark").Scan(&rows).Error; err != nil {
		return err
	}
	for i := range rows {
		rows[i].Kind = q.Kind
	}
	return s.transact(ctx, func(tx *gorm.DB) error { return insertAll(tx, rows) })
}

// LastLinkAlert returns when a workspace was last told of links in an alert of a kind.
func (s *Store) LastLinkAlert(ctx context.Context, workspace int64, kind alert.Kind) (time.Time, error) {
	var at int64
	err := s.read(ctx).Raw("SELECT coalesce(max(sent_at), 0) FROM link_alerts WHERE workspace_id = ? AND kind = ?", workspace, kind).Scan(&at).Error
	return instant(at), err
}

// TellLinks implements alert.Store. The table's key decides between writers that race.
func (s *Store) TellLinks(ctx context.Context, kind alert.Kind, links []link.Link, now time.Time, events []outbox.Event) error {
	rows := convert(links, func(l link.Link) linkAlertRow {
		marks := map[alert.Kind]int64{alert.Expiry: millis(l.ExpiresAt), alert.Limit: l.MaxClicks, alert.Broken: millis(l.Breakage.Since)}
		return linkAlertRow{LinkID: l.ID, Kind: kind, Mark: marks[kind], WorkspaceID: l.Workspace, SentAt: millis(now)}
	})
	err := s.transact(ctx, func(tx *gorm.DB) error {
		if err := insertAll(tx, rows); err != nil {
			return err
		}
		return publish(tx, events...)
	})
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return nil
	}
	return err
}
