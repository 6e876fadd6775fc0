package sqlstore

import (
	"cmp"
	"slices"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

type tagRow struct {
	WorkspaceID int64
	Tag         string
	LinkID      int64
}

func (tagRow) TableName() string { return "link_tags" }

type wordRow struct {
	WorkspaceID int64
	Word        string
	LinkID      int64
}

func (wordRow) TableName() string { return "link_words" }

// linkIndex is the rows that lead from tags and words to links. Both databases' own full-text indexes were passed
// over, because they split text differently and SQLite's needs a build tag.
type linkIndex struct {
	tags  []tagRow
	words []wordRow
}

func (x *linkIndex) add(l *link.Link, searchText string) {
	for _, tag := range l.Tags {
		x.tags = append(x.tags, tagRow{l.Workspace, tag, l.ID})
	}
	for _, word := range link.Words(searchText) {
		x.words = append(x.words, wordRow{l.Workspace, word, l.ID})
	}
}

func (x *linkIndex) insert(tx *gorm.DB) error {
	if err := insertAll(tx, x.tags); err != nil {
		return err
	}
	// In the order of its key, a large batch visits each page of the table once.
	slices.SortFunc(x.words, func(a, b wordRow) int { return cmp.Or(cmp.Compare(a.Word, b.Word), cmp.Compare(a.LinkID, b.LinkID)) })
	return insertAll(tx, x.words)
}

// storedSearchText returns the text that a link's words were indexed from. It differs from the link's SearchText if an
// older Hoptrail stored it.
func storedSearchText(tx *gorm.DB, id int64) (text string, err error) {
	err = tx.Raw("SELECT search_text FROM links WHERE id = ?", id).Scan(&text).Error
	return text, err
}

// unindex removes a stored link from the index. It names each tag and word, so neither table needs an index by link.
func unindex(tx *gorm.DB, l *link.Link) error {
	text, err := storedSearchText(tx, l.ID)
	if err != nil {
		return err
	}
	if err := tx.Exec("DELETE FROM link_tags WHERE workspace_id = ? AND tag IN ? AND link_id = ?", l.Workspace, l.Tags, l.ID).Error; err != nil {
		return err
	}
	return tx.Exec("DELETE FROM link_words WHERE workspace_id = ? AND word IN ? AND link_id = ?", l.Workspace, link.Words(text), l.ID).Error
}
