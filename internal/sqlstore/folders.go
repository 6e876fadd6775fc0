package sqlstore

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

type folderRow struct {
	ID          int64
	WorkspaceID int64
	Name        string
	FoldedName  string
	Limited     bool
	CreatedAt   int64 `gorm:"autoCreateTime:false"`
}

func (folderRow) TableName() string { return "folders" }

func newFolderRow(f *link.Folder) *folderRow {
	return &folderRow{ID: f.ID, WorkspaceID: f.Workspace, Name: f.Name, FoldedName: link.Fold(f.Name), Limited: f.Limited, CreatedAt: millis(f.CreatedAt)}
}

func (r folderRow) folder() link.Folder {
	return link.Folder{ID: r.ID, Workspace: r.WorkspaceID, Name: r.Name, Limited: r.Limited, CreatedAt: instant(r.CreatedAt)}
}

type folderMemberRow struct {
	WorkspaceID int64
	Actor       string
	FolderID    int64
}

func (folderMemberRow) TableName() string { return "folder_members" }

// Folders implements link.FolderStore.
func (s *Store) Folders(ctx context.Context, workspace int64) ([]link.Folder, error) {
	return allRows(s.read(ctx).Where("workspace_id = ?", workspace).Order("folded_name"), folderRow.folder)
}

// FolderMembers returns the members of each of a workspace's folders.
func (s *Store) FolderMembers(ctx context.Context, workspace int64) (map[int64][]string, error) {
	var rows []folderMemberRow
	err := s.read(ctx).Where("workspace_id = ?", workspace).Order("actor").Find(&rows).Error
	members := map[int64][]string{}
	for _, r := range rows {
		members[r.FolderID] = append(members[r.FolderID], r.Actor)
	}
	return members, err
}

// AddFolder implements link.FolderStore.
func (s *Store) AddFolder(ctx context.Context, f *link.Folder) error {
	return nameTaken(s.transact(ctx, func(tx *gorm.DB) error {
		row := newFolderRow(f)
		if err := tx.Create(row).Error; err != nil {
			return err
		}
		f.ID = row.ID
		return addFolderMembers(tx, f)
	}), f.Name)
}

// UpdateFolder implements link.FolderStore.
func (s *Store) UpdateFolder(ctx context.Context, workspace, id int64, change func(*link.Folder) error) (f link.Folder, err error) {
	err = s.transact(ctx, func(tx *gorm.DB) error {
		if f, err = lockFolder(tx, workspace, id); err != nil {
			return err
		}
		if err := membersOfFolder(tx, f).Order("actor").Pluck("actor", &f.Members).Error; err != nil {
			return err
		}
		members := f.Members
		if err := change(&f); err != nil {
			return err
		}
		if err := tx.Select("name", "folded_name", "limited").Updates(newFolderRow(&f)).Error; err != nil || slices.Equal(members, f.Members) {
			return err
		}
		if err := membersOfFolder(tx, f).Delete(&folderMemberRow{}).Error; err != nil {
			return err
		}
		return addFolderMembers(tx, &f)
	})
	return f, nameTaken(err, f.Name)
}

// DeleteFolder implements link.FolderStore.
func (s *Store) DeleteFolder(ctx context.Context, workspace, id int64) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		f, err := lockFolder(tx, workspace, id)
		if err != nil {
			return err
		}
		used, err := anyRow(tx.Table("links").Where("workspace_id = ? AND folder_id = ?", workspace, id))
		if err != nil {
			return err
		}
		if used {
			return fault.New(fault.Conflict, "folder_not_empty", "The folder %q has links. Move or purge them first, also those in the archive and the bin.", f.Name)
		}
		if err := membersOfFolder(tx, f).Delete(&folderMemberRow{}).Error; err != nil {
			return err
		}
		return tx.Delete(&folderRow{ID: id}).Error
	})
}

func lockFolder(tx *gorm.DB, workspace, id int64) (link.Folder, error) {
	query := tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Where("id = ? AND workspace_id = ?", id, workspace)
	return oneRow(query, "folder", folderRow.folder)
}

// holdFolders keeps the folders that links are being put in from being deleted before the transaction ends. A link in
// a folder that no longer exists would be hidden from nobody.
func holdFolders(tx *gorm.DB, links ...*link.Link) error {
	held := map[int64]bool{0: true}
	for _, l := range links {
		if held[l.Folder] {
			continue
		}
		held[l.Folder] = true
		if _, err := lockFolder(tx, l.Workspace, l.Folder); fault.KindOf(err) == fault.NotFound {
			return link.NoSuchFolder()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func membersOfFolder(tx *gorm.DB, f link.Folder) *gorm.DB {
	return tx.Model(&folderMemberRow{}).Where("workspace_id = ? AND folder_id = ?", f.Workspace, f.ID)
}

func addFolderMembers(tx *gorm.DB, f *link.Folder) error {
	return insertAll(tx, convert(f.Members, func(actor string) folderMemberRow { return folderMemberRow{f.Workspace, actor, f.ID} }))
}

func nameTaken(err error, name string) error {
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return link.NameTaken(name)
	}
	return err
}

// Filings returns the links that are in a folder, deleted ones included, each with the folder's id as its tag.
func (s *Store) Filings(ctx context.Context, workspace int64) ([]clickstore.Tagged, error) {
	var filed []clickstore.Tagged
	err := s.read(ctx).Table(s.linksBy("links_in_folder_by_age")).Select("id AS link, CAST(folder_id AS CHAR) AS tag").
		Where("workspace_id = ? AND folder_id > 0", workspace).Scan(&filed).Error
	return filed, err
}

// Creators returns a workspace's members, and then its API keys.
func (s *Store) Creators(ctx context.Context, workspace int64) ([]link.Creator, error) {
	members, err := s.Members(ctx, workspace)
	if err != nil {
		return nil, err
	}
	keys, err := s.Keys(ctx, workspace)
	return slices.Concat(
		convert(members, func(m account.Member) link.Creator {
			return link.Creator{ID: account.Actor{User: m.User}.ID(), Name: m.Name, Email: m.Email}
		}),
		convert(keys, func(k account.Key) link.Creator { return link.Creator{ID: k.Actor().ID(), Name: k.Actor().Name} }),
	), err
}
