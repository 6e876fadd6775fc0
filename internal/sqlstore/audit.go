package sqlstore

import (
	"context"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/audit"
)

type auditRow struct {
	ID, WorkspaceID, At       int64
	ActorID, Actor, IP, Agent string
	Action, Target, TargetID  string
	Changes, SearchText       string
}

func (auditRow) TableName() string { return "audit_entries" }

// AddAuditEntries implements audit.Store.
func (s *Store) AddAuditEntries(ctx context.Context, entries []audit.Entry) error {
	rows := make([]auditRow, len(entries))
	for i, e := range entries {
		rows[i] = auditRow{
			WorkspaceID: e.Log, At: millis(e.At), ActorID: e.ActorID, Actor: e.Actor, IP: e.IP, Agent: e.Agent,
			Action: e.Action, Target: e.Target, TargetID: e.TargetID, SearchText: strings.ToLower(e.Actor + "\n" + e.Target + "\n" + e.IP),
		}
		if err := encodeList(&rows[i].Changes, e.Changes); err != nil {
			return err
		}
	}
	return insertAll(s.write(ctx), rows)
}

// AuditEntries implements audit.Store.
func (s *Store) AuditEntries(ctx context.Context, log int64, f audit.Filter, limit int) ([]audit.Entry, error) {
	query := s.read(ctx).Where("workspace_id = ?", log).Order("id DESC").Limit(limit)
	if f.Action != "" {
		query = query.Where("(action = ? OR INSTR(action, ?) = 1)", f.Action, f.Action+".")
	}
	if f.Search != "" {
		query = query.Where("INSTR(search_text, ?) > 0", strings.ToLower(f.Search))
	}
	if !f.From.IsZero() {
		query = query.Where("at >= ?", millis(f.From))
	}
	if !f.To.IsZero() {
		query = query.Where("at < ?", millis(f.To))
	}
	if f.Before != 0 {
		query = query.Where("id < ?", f.Before)
	}
	var rows []auditRow
	if err := query.Find(&rows).Error; err != nil {
		return nil, err
	}
	entries := make([]audit.Entry, len(rows))
	for i, r := range rows {
		entries[i] = audit.Entry{
			ID: r.ID, Log: r.WorkspaceID, At: instant(r.At), ActorID: r.ActorID, Actor: r.Actor, IP: r.IP, Agent: r.Agent,
			Event: audit.Event{Action: r.Action, Target: r.Target, TargetID: r.TargetID},
		}
		if err := decodeList(r.Changes, &entries[i].Changes); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// PruneAudit implements audit.Store. It writes nothing if nothing is old enough.
func (s *Store) PruneAudit(ctx context.Context, action string, before time.Time) error {
	for {
		query := s.read(ctx).Model(&auditRow{}).Where("at < ?", millis(before)).Where(&auditRow{Action: action})
		var ids []int64
		if err := query.Limit(valuesPerQuery).Pluck("id", &ids).Error; err != nil || len(ids) == 0 {
			return err
		}
		if err := s.write(ctx).Exec("DELETE FROM audit_entries WHERE id IN ?", ids).Error; err != nil {
			return err
		}
	}
}
