//go:build cluster

package sqlstore

import (
	"testing"

	"gorm.io/gorm"
)

func TestATransactionOnAServerSeesWhatOthersCommitMeanwhile(t *testing.T) {
	s, err := openers["mysql"](t)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var before, after int
	err = s.transact(t.Context(), func(tx *gorm.DB) error {
		const count = "SELECT COUNT(*) FROM blocked_hosts"
		if err := tx.Raw(count).Scan(&before).Error; err != nil {
			return err
		}
		if err := s.BlockHost(t.Context(), "spam.example"); err != nil {
			return err
		}
		return tx.Raw(count).Scan(&after).Error
	})
	if err != nil || before != 0 || after != 1 {
		t.Errorf("it saw %d rows, then %d (%v)", before, after, err)
	}
}
