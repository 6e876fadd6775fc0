package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// laterFields are the columns of links that the first release neither read nor wrote. An export has them last.
var laterFields = slices.Concat([]string{"external_id", "folder", "folder_limited", "created_by"}, extraNames())

func extraNames() []string {
	var names []string
	for _, x := range link.ExtraTable {
		names = append(names, x.Name)
	}
	return names
}

// creatorLabel is what a file calls a link's creator. Unlike an id, it means the same in another install.
func creatorLabel(c link.Creator) string { return cmp.Or(c.Email, c.Name) }

// laterCells returns a function that gives a link's cells for the laterFields.
func (s *Service) laterCells(ctx context.Context, actor account.Actor) (func(*link.Link) []any, error) {
	list, err := s.links.Folders(ctx, actor)
	if err != nil {
		return nil, err
	}
	folders := map[int64]link.Folder{}
	for _, f := range list {
		folders[f.ID] = f
	}
	creators, err := s.links.Creators(ctx, actor)
	labels := map[string]string{}
	for _, c := range creators {
		labels[c.ID] = creatorLabel(c)
	}
	return func(l *link.Link) []any {
		cells := []any{l.ExternalID, folders[l.Folder].Name, folders[l.Folder].Limited, labels[l.CreatedBy]}
		for _, x := range link.ExtraTable {
			if text, is := x.Value(&l.Extras).(string); is {
				cells = append(cells, text)
			} else {
				cells = append(cells, rawCell(x.JSON(&l.Extras)))
			}
		}
		return cells
	}, err
}

func rawCell(text string) any {
	if text == "" {
		return nil
	}
	return json.RawMessage(text)
}

func metadataCell(m link.Metadata) any {
	if m == nil {
		return nil
	}
	text, _ := json.Marshal(m) // It was read from JSON.
	return json.RawMessage(text)
}

// readLater reads a row's laterFields, apart from its creator.
func (row *linkRow) readLater(c *cells, product string) {
	row.fields.ExternalID = sent(prose(c.record, "external_id", product))
	row.from.Folder, row.from.FolderLimited = prose(c.record, "folder", product), c.flag("folder_limited", false)
	for _, x := range link.ExtraTable {
		text := c.value(x.Name)
		// People type these, and a spreadsheet program rewrites true as TRUE.
		switch x.Name {
		case "fallback_url":
			quoted, _ := json.Marshal(text) // A text always encodes.
			text = string(quoted)
		case "aliases":
			list, _ := json.Marshal(sheet.List(text, listSeparators...)) // A list of texts always encodes.
			text = string(list)
		case "forward_path", "inherit_utm":
			text = strconv.FormatBool(c.flag(x.Name, false))
		default:
			// A team's sheet may have a column "Preview" or "Metadata" of its own, which must not stop its rows.
			if text != "" && text[0] != '{' && text[0] != '[' {
				row.unread, text = append(row.unread, x.Name), ""
			}
		}
		if text != "" {
			c.check(x.Name, x.Read(&row.fields.ExtraFields, text))
		}
	}
}

// creatorsByLabel returns the ids of the workspace's members and keys, by their folded creatorLabel.
func (im *Import) creatorsByLabel(ctx context.Context) (map[string]string, error) {
	ids := map[string]string{}
	if !im.mapping.has("created_by") {
		return ids, nil
	}
	creators, err := im.service.links.Creators(ctx, im.actor)
	for _, c := range creators {
		ids[link.Fold(creatorLabel(c))] = c.ID
	}
	return ids, err
}

// beforeLaterFields returns the request that a row gave in the release that did not read its laterFields. A row with an
// external id has one only where each row had a link of its own: otherwise many ids would find one link.
func (li *linkImporter) beforeLaterFields(r link.Request) (link.Request, bool) {
	used := r.ExternalID != nil || r.Import.Folder != "" || r.ExtraFields != link.ExtraFields{}
	ok := used && (r.ExternalID == nil || li.options.LinkPerRow || r.Slug != nil)
	r.Import = new(*r.Import)
	r.ExternalID, r.ExtraFields, r.Import.Folder = nil, link.ExtraFields{}, ""
	return r, ok
}
