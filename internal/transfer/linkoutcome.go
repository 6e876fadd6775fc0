package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/hoptrail/hoptrail/internal/link"
)

func (li *linkImporter) outcome(w *wanted) Outcome {
	if w.unreadable != nil && w.result.Err != nil {
		o := li.failure(w.unreadable)
		o.URL = w.record.text("url")
		return o
	}
	host, l := w.place.host, &w.result.Link
	host.count++
	if w.result.Err != nil {
		return li.refusal(w)
	}
	o := Outcome{Status: Unchanged, URL: l.URL}
	if l.Slug != "" {
		o.ShortURL = li.hosts.directory.ShortURL(l.Address())
	}
	if w.balanceAdded {
		o.remark("balance_added", fmt.Sprintf("The link had no opening balance, and gets this row's %d clicks.", w.request.Import.OpeningClicks))
	}
	if li.sharesLink(w) {
		o.remark("shared_link", "An earlier row has the same URL and settings, so they share a link. For a link each, choose one link for each row (link_per_row).")
	}
	if w.result.Created {
		o.Status = Created
		li.remarkOnNew(&o, w)
	} else {
		li.remarkOnExisting(&o, w)
	}
	for _, warning := range l.Warnings() {
		o.remark(warning.Code, warning.Message)
	}
	if !host.registered {
		o.remark("unregistered_domain", fmt.Sprintf("%s is not registered, so the link is on %s.", host.name, li.hosts.directory.Host(l.Domain)))
	}
	return o
}

func (li *linkImporter) refusal(w *wanted) Outcome {
	o := li.failure(w.result.Err)
	if w.request.URL != nil {
		o.URL = *w.request.URL
	}
	switch host := w.place.host; {
	case o.Code != "slug_taken":
	case !host.registered:
		o.Error += fmt.Sprintf(" If %s is yours, register it, and the link can keep its slug there.", host.name)
	case li.File.Product == hoptrail && w.request.Domain == nil && li.options.Domain == "":
		o.Error += " If the file is another workspace's export, choose a domain of this workspace with the domain option."
	}
	return o
}

// sharesLink reports whether an earlier row with no slug has got the same link as this one.
func (li *linkImporter) sharesLink(w *wanted) bool {
	if w.place.slug != "" || li.options.LinkPerRow {
		return false
	}
	// A dry run's links have no id to be told apart by.
	request := xxh3.Hash(w.result.Link.RequestHash)
	shared := li.given[request]
	li.given[request] = true
	return shared && w.result.Link.WasImported()
}

func (li *linkImporter) remarkOnNew(o *Outcome, w *wanted) {
	if w.request.Import.PasswordHash != "" {
		o.remark("needs_password", "The link had a password, which the file does not hold. It stays locked until you set a new one.")
	}
	if w.inactive != "" {
		o.remark("inactive", fmt.Sprintf("Its status was %q, so the link is archived. It still redirects.", w.inactive))
	}
	for _, field := range w.unread {
		o.remark("cell_left_out", fmt.Sprintf("The text in %s is not JSON as an export writes it, so it was left out.", li.nameOf(field)))
	}
	// Another product's export names a stranger in every row, and a note on each would bury the other notes.
	if name := w.record.value("created_by"); name != "" && w.request.Import.CreatedBy == "" {
		if key := xxh3.HashString(link.Fold(name)); !li.strangers[key] {
			li.strangers[key] = true
			o.remark("unknown_creator", fmt.Sprintf("%.100q is no member's e-mail address, so this link and their others count as made by whoever imports them.", name))
		}
	}
}

func (li *linkImporter) remarkOnExisting(o *Outcome, w *wanted) {
	l, ignored := &w.result.Link, w.result.Ignored
	if (w.request.Import.PasswordHash != "" || w.request.Password != nil) && l.PasswordHash == "" {
		o.remark("not_protected", "The link that is already here has no password.")
	}
	if l.Shelf() == link.Bin {
		o.remark("in_bin", "The link is here already, but deleted. Restore it to use it.")
	}
	if w.foundByURL {
		// A spreadsheet program drops the seconds of a time, so these differ without anyone's doing.
		ignored = slices.DeleteFunc(ignored, func(field string) bool { return field == "starts_at" || field == "expires_at" })
	}
	if li.bringsBalance(w) && !w.balanceAdded && l.OpeningClicks != w.request.Import.OpeningClicks {
		ignored = append(ignored, "clicks")
	}
	if len(ignored) == 0 {
		return
	}
	for i, field := range ignored {
		ignored[i] = li.nameOf(strings.Replace(field, "folder_id", "folder", 1))
	}
	o.remark("settings_ignored", fmt.Sprintf("The link is here already, and does not take this row's %s. Edit the link to change it.", strings.Join(ignored, ", ")))
	if w.foundByURL {
		o.remark("", "To make another link from the row, empty its "+resultShortURL+".")
	}
}
