package sqlstore

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/certs"
)

type certificateRow struct {
	Host                                           string `gorm:"primaryKey"`
	Directory, Issuer, Problem, Method             string
	RenewAt, ExpiresAt, TriedAt, RetryAt, RestedAt int64
	Failures                                       int
}

func (certificateRow) TableName() string { return "certificates" }

type pairRow struct {
	Host              string `gorm:"primaryKey"`
	Chain, PrivateKey string
	Version           int64
}

func (pairRow) TableName() string { return "certificate_pairs" }

type acmeChallengeRow struct {
	Host          string `gorm:"primaryKey"`
	Token, Answer string
}

func (acmeChallengeRow) TableName() string { return "acme_challenges" }

// Certificates returns what is known of every host's certificate and orders.
func (s *Store) Certificates(ctx context.Context) ([]certs.Stored, error) {
	var rows []certificateRow
	err := s.read(ctx).Find(&rows).Error
	return convert(rows, func(r certificateRow) certs.Stored {
		return certs.Stored{
			Host: r.Host, Directory: r.Directory, Issuer: r.Issuer, RenewAt: instant(r.RenewAt), ExpiresAt: instant(r.ExpiresAt),
			TriedAt: instant(r.TriedAt), RetryAt: instant(r.RetryAt), RestedAt: instant(r.RestedAt), Failures: r.Failures, Problem: r.Problem, Method: r.Method,
		}
	}), err
}

// SaveOrder records an order that has brought no certificate. The host keeps the one that it has.
func (s *Store) SaveOrder(ctx context.Context, c certs.Stored) error {
	update := clause.AssignmentColumns([]string{"renew_at", "tried_at", "retry_at", "rested_at", "failures", "problem", "method"})
	return s.write(ctx).Clauses(clause.OnConflict{Columns: []clause.Column{{Name: "host"}}, DoUpdates: update}).Create(newCertificateRow(c)).Error
}

// SaveCertificate replaces a host's certificate.
func (s *Store) SaveCertificate(ctx context.Context, c certs.Stored, pair certs.Pair) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		version, err := advance(tx, "certificates", 1)
		if err != nil {
			return err
		}
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(newCertificateRow(c)).Error; err != nil {
			return err
		}
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&pairRow{c.Host, string(pair.Chain), string(pair.Key), version}).Error
	})
}

func newCertificateRow(c certs.Stored) *certificateRow {
	return &certificateRow{
		Host: c.Host, Directory: c.Directory, Issuer: c.Issuer, RenewAt: millis(c.RenewAt), ExpiresAt: millis(c.ExpiresAt),
		TriedAt: millis(c.TriedAt), RetryAt: millis(c.RetryAt), RestedAt: millis(c.RestedAt), Failures: c.Failures, Problem: c.Problem, Method: c.Method,
	}
}

// CertificatePairs returns the certificates that were saved after a version.
func (s *Store) CertificatePairs(ctx context.Context, afterVersion int64) ([]certs.Pair, error) {
	var rows []pairRow
	err := s.read(ctx).Where("version > ?", afterVersion).Find(&rows).Error
	return convert(rows, func(r pairRow) certs.Pair {
		return certs.Pair{Host: r.Host, Chain: []byte(r.Chain), Key: []byte(r.PrivateKey), Version: r.Version}
	}), err
}

// SetChallenge replaces a host's challenge. An empty one deletes it.
func (s *Store) SetChallenge(ctx context.Context, host string, c certs.Challenge) error {
	if c == (certs.Challenge{}) {
		return s.write(ctx).Exec("DELETE FROM acme_challenges WHERE host = ?", host).Error
	}
	return s.write(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&acmeChallengeRow{host, c.Token, c.Answer}).Error
}

// Challenge returns a host's challenge, which is empty if it has none.
func (s *Store) Challenge(ctx context.Context, host string) (certs.Challenge, error) {
	var row acmeChallengeRow
	err := s.read(ctx).Where("host = ?", host).Find(&row).Error
	return certs.Challenge{Token: row.Token, Answer: row.Answer}, err
}
