package sqlstore

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/link"
)

type unlockRow struct {
	LinkID   int64
	Form     string
	At       int64
	Admitted bool
	ClickID  string
}

func (unlockRow) TableName() string { return "link_unlocks" }

// Admit decides whether a visitor with the right password gets through. A form that was sent within link.RepeatWindow
// gets the same answer again, and uses no second click. Like UseClick, it may answer link.ErrCounting.
func (s *Store) Admit(ctx context.Context, u link.Unlock) (answer link.Admission, err error) {
	err = s.transact(ctx, func(tx *gorm.DB) error {
		// The link's lock makes the two requests of a double tap take turns, whichever redirectors they reach.
		var locked []int64
		err := tx.Model(&linkRow{}).Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Where("id = ?", u.Link).Pluck("id", &locked).Error
		if err != nil || len(locked) == 0 {
			return err
		}
		if err := tx.Exec("DELETE FROM link_unlocks WHERE link_id = ? AND at < ?", u.Link, millis(u.At.Add(-link.RepeatWindow))).Error; err != nil {
			return err
		}
		var first unlockRow
		found := tx.Where("link_id = ? AND form = ?", u.Link, u.Form).Find(&first)
		if found.Error != nil || found.RowsAffected > 0 {
			answer = link.Admission{Admitted: first.Admitted, Repeat: true, ClickID: first.ClickID}
			return found.Error
		}
		answer.Admitted = u.Gate == link.Open
		if u.Gate == link.Limited {
			if answer.Admitted, err = useClick(tx, u.Link); err != nil {
				return err
			}
		}
		return tx.Create(&unlockRow{LinkID: u.Link, Form: u.Form, At: millis(u.At), Admitted: answer.Admitted}).Error
	})
	return answer, err
}

// KeepClickID stores the signed id of an unlock's click, for a repeat of its form to pass on.
func (s *Store) KeepClickID(ctx context.Context, u link.Unlock, clickID string) error {
	return s.write(ctx).Exec("UPDATE link_unlocks SET click_id = ? WHERE link_id = ? AND form = ?", clickID, u.Link, u.Form).Error
}
