package link

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// MaxFolders is how many folders a workspace may have.
	MaxFolders     = 1000
	maxLabelLength = 100
)

// Folder holds some of a workspace's links. A link is in one folder, or in none.
type Folder struct {
	ID        int64
	Workspace int64
	Name      string
	// Limited hides the folder, its links and their clicks from all but the workspace's owners and the Members.
	Limited bool
	// Members are account.Actor IDs. They are kept while the folder is open, and count only while it is limited.
	Members   []string
	CreatedAt time.Time
}

// Creator is a member or an API key of a workspace.
type Creator struct {
	// ID is an account.Actor's ID.
	ID   string
	Name string
	// Email is empty for a key.
	Email string
}

// FolderStore keeps folders.
type FolderStore interface {
	// Folders returns a workspace's folders by name, without their members.
	Folders(ctx context.Context, workspace int64) ([]Folder, error)
	FolderMembers(ctx context.Context, workspace int64) (map[int64][]string, error)
	// AddFolder sets the folder's id.
	AddFolder(ctx context.Context, f *Folder) error
	// UpdateFolder locks a folder, passes it to change, and saves it.
	UpdateFolder(ctx context.Context, workspace, id int64, change func(*Folder) error) (Folder, error)
	// DeleteFolder refuses a folder that holds a link.
	DeleteFolder(ctx context.Context, workspace, id int64) error
	Creators(ctx context.Context, workspace int64) ([]Creator, error)
}

// FolderFields are what a request to create or edit a folder has sent. Nil is a field that was not sent.
type FolderFields struct {
	Name    *string
	Limited *bool
	Members *[]string
	// AddMembers and RemoveMembers leave the folder's other members alone. They apply after Members.
	AddMembers    []string
	RemoveMembers []string
}

func (f FolderFields) apply(folder *Folder) error {
	set(&folder.Limited, f.Limited)
	set(&folder.Members, f.Members)
	kept := slices.DeleteFunc(slices.Clone(folder.Members), func(id string) bool { return slices.Contains(f.RemoveMembers, id) })
	folder.Members = slices.Compact(slices.Sorted(slices.Values(append(kept, f.AddMembers...))))
	return clean(&folder.Name, f.Name, func(name string) (string, error) { return cleanLabel("name", name) })
}

// mayChange lets editors name folders, and only owners say who sees them.
func (f FolderFields) mayChange(actor account.Actor) error {
	if f.Limited != nil || f.Members != nil || len(f.AddMembers)+len(f.RemoveMembers) > 0 {
		return actor.Require(account.Owners)
	}
	return actor.MayEdit()
}

// cleanLabel returns the name of a folder or a template as it is stored.
func cleanLabel(field, name string) (string, error) {
	switch name = norm.NFC.String(strings.TrimSpace(name)); {
	case name == "":
		return "", fault.BadField(field, "Enter a name.")
	case utf8.RuneCountInString(name) > maxLabelLength:
		return "", fault.BadField(field, "The name that starts with %.20q is over the limit of %d characters.", name, maxLabelLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", fault.BadField(field, "The name %q has a line break or another control character.", name)
	}
	return name, nil
}

// NameTaken is the refusal of a second folder or template with a name, letter case aside.
func NameTaken(name string) error {
	err := fault.New(fault.Conflict, "name_taken", "The name %q is taken.", name)
	err.Field = "name"
	return err
}

// NoSuchFolder is the answer for a folder that is deleted, hidden or another workspace's.
func NoSuchFolder() error {
	return fault.BadField("folder_id", "There is no such folder. It may have been deleted.")
}

// Folders returns the folders that the actor sees, by name.
func (s *Service) Folders(ctx context.Context, actor account.Actor) ([]Folder, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	folders, err := s.store.Folders(ctx, actor.Workspace)
	if err != nil {
		return nil, err
	}
	members, err := s.store.FolderMembers(ctx, actor.Workspace)
	for i := range folders {
		folders[i].Members = members[folders[i].ID]
	}
	return slices.DeleteFunc(folders, func(f Folder) bool { return !actor.Sees(f.ID) }), err
}

// AddFolder makes a folder.
func (s *Service) AddFolder(ctx context.Context, actor account.Actor, fields FolderFields) (Folder, error) {
	f := Folder{Workspace: actor.Workspace, CreatedAt: s.now()}
	if fields.Name == nil {
		fields.Name = new("")
	}
	if fields.Limited != nil && !*fields.Limited {
		fields.Limited = nil // It is the default, so an editor may say it too.
	}
	if err := s.checkFolderFields(ctx, actor, fields); err != nil {
		return f, err
	}
	if err := fields.apply(&f); err != nil {
		return f, err
	}
	folders, err := s.store.Folders(ctx, actor.Workspace)
	if err != nil {
		return f, err
	}
	if len(folders) >= MaxFolders {
		return f, tooManyFolders()
	}
	err = s.store.AddFolder(ctx, &f)
	return f, err
}

func tooManyFolders() error {
	return fault.New(fault.Conflict, "limit_reached", "A workspace may have at most %d folders. Delete one first.", MaxFolders)
}

// UpdateFolder changes the fields that were sent.
func (s *Service) UpdateFolder(ctx context.Context, actor account.Actor, id int64, fields FolderFields) (Folder, error) {
	if err := s.checkFolderFields(ctx, actor, fields); err != nil {
		return Folder{}, err
	}
	if !actor.Sees(id) {
		return Folder{}, fault.Missing("folder")
	}
	return s.store.UpdateFolder(ctx, actor.Workspace, id, fields.apply)
}

// DeleteFolder removes an empty folder. One with links is refused, since everyone would then see those of a limited one.
func (s *Service) DeleteFolder(ctx context.Context, actor account.Actor, id int64) error {
	if err := actor.MayEdit(); err != nil {
		return err
	}
	if !actor.Sees(id) {
		return fault.Missing("folder")
	}
	return s.store.DeleteFolder(ctx, actor.Workspace, id)
}

func (s *Service) checkFolderFields(ctx context.Context, actor account.Actor, fields FolderFields) error {
	if err := fields.mayChange(actor); err != nil {
		return err
	}
	// RemoveMembers is not checked, since it may name someone who has just left the workspace.
	ids := fields.AddMembers
	if fields.Members != nil {
		ids = slices.Concat(*fields.Members, ids)
	}
	if len(ids) == 0 {
		return nil
	}
	known, err := s.store.Creators(ctx, actor.Workspace)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(known, func(c Creator) bool { return c.ID == id }) {
			return fault.BadField("members", "%.40q is not the id of a member or an API key of this workspace.", id)
		}
	}
	return nil
}

// Creators returns the workspace's members and API keys, whom a link's CreatedBy and a folder's Members name.
func (s *Service) Creators(ctx context.Context, actor account.Actor) ([]Creator, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	return s.store.Creators(ctx, actor.Workspace)
}

// CheckFolder refuses a folder that the actor cannot put links in. Nil and 0 name none.
func (s *Service) CheckFolder(ctx context.Context, actor account.Actor, id *int64) error {
	if id == nil || *id == 0 {
		return nil
	}
	c, err := s.cabinet(ctx, actor)
	if err != nil {
		return err
	}
	return c.check(*id)
}
