package sqlstore

import (
	"context"
	"net/netip"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/certs"
	"github.com/hoptrail/hoptrail/internal/dnscheck"
	"github.com/hoptrail/hoptrail/internal/domains"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

type domainCheckRow struct {
	Host                                     string `gorm:"primaryKey"`
	State, Problem                           string
	Addresses, Expected                      []netip.Addr `gorm:"serializer:json"`
	CheckedAt, Since, AskedAt, ProvenFor     int64
	ServedState, ServedIssuer, ServedProblem string
	ServedUntil                              int64
}

func (domainCheckRow) TableName() string { return "domain_checks" }

// DomainChecks returns the last check of every host.
func (s *Store) DomainChecks(ctx context.Context) ([]domains.Check, error) {
	var rows []domainCheckRow
	err := s.read(ctx).Find(&rows).Error
	return convert(rows, func(r domainCheckRow) domains.Check {
		return domains.Check{
			Host: r.Host, CheckedAt: instant(r.CheckedAt), Since: instant(r.Since), AskedAt: instant(r.AskedAt), ProvenFor: r.ProvenFor,
			DNS:    dnscheck.Result{State: dnscheck.State(r.State), Addresses: r.Addresses, Expected: r.Expected, Problem: r.Problem},
			Served: certs.Status{State: certs.State(r.ServedState), Issuer: r.ServedIssuer, ExpiresAt: instant(r.ServedUntil), Problem: r.ServedProblem},
		}
	}), err
}

// SaveDomainCheck replaces a host's last check.
func (s *Store) SaveDomainCheck(ctx context.Context, c domains.Check) error {
	return s.write(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&domainCheckRow{
		Host: c.Host, CheckedAt: millis(c.CheckedAt), Since: millis(c.Since), AskedAt: millis(c.AskedAt), ProvenFor: c.ProvenFor,
		State: string(c.DNS.State), Problem: c.DNS.Problem, Addresses: append([]netip.Addr{}, c.DNS.Addresses...), Expected: append([]netip.Addr{}, c.DNS.Expected...),
		ServedState: string(c.Served.State), ServedIssuer: c.Served.Issuer, ServedUntil: millis(c.Served.ExpiresAt), ServedProblem: c.Served.Problem,
	}).Error
}

// ForgetHosts deletes the checks from before a time, and the certificates that had expired and been given up by then.
func (s *Store) ForgetHosts(ctx context.Context, before time.Time) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("DELETE FROM domain_checks WHERE checked_at < ?", millis(before)).Error; err != nil {
			return err
		}
		const stale = "FROM certificates WHERE expires_at < ? AND tried_at < ?"
		for _, statement := range []string{
			"DELETE FROM certificate_pairs WHERE host IN (SELECT host " + stale + ")",
			"DELETE FROM acme_challenges WHERE host IN (SELECT host " + stale + ")",
			"DELETE " + stale,
		} {
			if err := tx.Exec(statement, millis(before), millis(before)).Error; err != nil {
				return err
			}
		}
		return nil
	})
}

// SeveralWorkspaces reports whether the instance has more than one.
func (s *Store) SeveralWorkspaces(ctx context.Context) (bool, error) {
	var ids []int64
	err := s.read(ctx).Raw("SELECT id FROM workspaces WHERE deleted_at = 0 LIMIT 2").Scan(&ids).Error
	return len(ids) > 1, err
}

// PassDomain gives a domain another host, and registers its former host as to. It sets to's id.
func (s *Store) PassDomain(ctx context.Context, from link.Domain, newHost string, to *link.Domain) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		if err := announce(tx, to.CreatedAt, link.Address{}); err != nil {
			return err
		}
		renamed := tx.Exec("UPDATE domains SET host = ? WHERE id = ? AND host = ? AND workspace_id = ?", newHost, from.ID, from.Host, from.Workspace)
		if renamed.Error != nil {
			return renamed.Error
		}
		if renamed.RowsAffected == 0 {
			return fault.New(fault.Conflict, "domain_taken", "The domain %s has just changed hands.", from.Host)
		}
		row := domainRow{WorkspaceID: to.Workspace, Host: to.Host, CreatedAt: millis(to.CreatedAt)}
		err := tx.Create(&row).Error
		to.ID = row.ID
		return err
	})
}
