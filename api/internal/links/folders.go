package links

import (
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Folder holds some of a workspace's links.
type Folder struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Limited   bool      `json:"limited" doc:"Whether only the workspace's owners and the folder's members see it, its links and their clicks."`
	Members   []string  `json:"members" doc:"Ids as GET /creators has them. They count only while the folder is limited."`
	CreatedAt time.Time `json:"created_at"`
}

// FolderAccess says who sees a folder. Only an owner may send it.
type FolderAccess struct {
	Limited *bool     `json:"limited,omitempty" doc:"True hides the folder from all but the workspace's owners and the members."`
	Members *[]string `json:"members,omitempty" maxItems:"2000" doc:"A user's id, or key- and an API key's id. Replaces the list."`
}

// NewFolder asks for a folder.
type NewFolder struct {
	Name string `json:"name" doc:"Up to 100 characters, and unique in the workspace whatever its letter case."`
	FolderAccess
}

// FolderEdit changes the fields that it sends.
type FolderEdit struct {
	Name *string `json:"name,omitempty"`
	FolderAccess
	AddMembers    []string `json:"add_members,omitempty" maxItems:"2000" doc:"Adds these and keeps the folder's other members, which members would replace. Only an owner may send it."`
	RemoveMembers []string `json:"remove_members,omitempty" maxItems:"2000" doc:"Removes these, before add_members is applied. Only an owner may send it."`
}

// Creator is a member or an API key, as a link's created_by and a folder's members name them.
type Creator struct {
	ID    string  `json:"id" doc:"A user's id, or key- and an API key's id."`
	Name  string  `json:"name"`
	Email *string `json:"email" doc:"Null for a key."`
}

func (h Routes) mountFolders(r *rest.Router) {
	const tag = "Folders"
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /folders", http.StatusOK, "list-folders", "List the folders that you see"), h.folders)
	rest.Handle(r, rest.Editor, rest.Route(tag, "POST /folders", http.StatusCreated, "create-folder", "Create a folder"), h.addFolder)
	rest.Handle(r, rest.Editor, rest.Route(tag, "PATCH /folders/{id}", http.StatusOK, "update-folder", "Rename a folder, or say who sees it"), h.updateFolder)
	rest.Handle(r, rest.Editor, rest.Route(tag, "DELETE /folders/{id}", http.StatusNoContent, "delete-folder", "Delete an empty folder"), h.deleteFolder)
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /creators", http.StatusOK, "list-creators", "List the members and API keys by name"), h.creators)
}

func showFolder(f link.Folder) Folder {
	return Folder{ID: rest.ID(f.ID), Name: f.Name, Limited: f.Limited, Members: rest.OrEmpty(f.Members), CreatedAt: f.CreatedAt}
}

// folderID reads a folder's id from a request, where null and the empty text are no folder.
func folderID(sent rest.Clearable[string]) *int64 {
	switch {
	case sent.Value == nil:
		return nil
	case *sent.Value == "":
		return new(int64(0))
	}
	return new(rest.ParseID(*sent.Value))
}

// FolderFilter reads the folder parameter of a list or an export.
func FolderFilter(text string) *int64 {
	switch text {
	case "":
		return nil
	case "none":
		return new(int64(0))
	}
	return new(rest.ParseID(text))
}

func (h Routes) folders(ctx context.Context, c rest.Caller, _ *struct{}) (*rest.Reply[rest.List[Folder]], error) {
	folders, err := h.Links.Folders(ctx, c.Actor)
	return rest.ListOf(folders, "", showFolder), err
}

func (h Routes) addFolder(ctx context.Context, c rest.Caller, in *struct{ Body NewFolder }) (*rest.Reply[Folder], error) {
	f, err := h.Links.AddFolder(ctx, c.Actor, link.FolderFields{Name: &in.Body.Name, Limited: in.Body.Limited, Members: in.Body.Members})
	return &rest.Reply[Folder]{Body: showFolder(f)}, err
}

func (h Routes) updateFolder(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Body FolderEdit
}) (*rest.Reply[Folder], error) {
	f, err := h.Links.UpdateFolder(ctx, c.Actor, in.id(), link.FolderFields{
		Name: in.Body.Name, Limited: in.Body.Limited, Members: in.Body.Members, AddMembers: in.Body.AddMembers, RemoveMembers: in.Body.RemoveMembers,
	})
	return &rest.Reply[Folder]{Body: showFolder(f)}, err
}

func (h Routes) deleteFolder(ctx context.Context, c rest.Caller, in *ByID) (*struct{}, error) {
	return &struct{}{}, h.Links.DeleteFolder(ctx, c.Actor, in.id())
}

func (h Routes) creators(ctx context.Context, c rest.Caller, _ *struct{}) (*rest.Reply[rest.List[Creator]], error) {
	creators, err := h.Links.Creators(ctx, c.Actor)
	return rest.ListOf(creators, "", func(c link.Creator) Creator { return Creator{ID: c.ID, Name: c.Name, Email: rest.OrNull(c.Email)} }), err
}
