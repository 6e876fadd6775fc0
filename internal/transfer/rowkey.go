package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// protectedKey tells a protected row from its unprotected twin, since a request's hash leaves out the password.
// Earlier releases gave it to every protected row with no slug, whatever its password.
const protectedKey = "protected"

// rowKeys gives a link.Import.Key to the rows that have no slug, to tell apart those which ask for the same settings
// and must still get two links. Stored links are found by these keys, so what goes into them is fixed.
type rowKeys struct {
	*Import
	// unread are the file's columns that no field uses, such as a customer's name, and those that none used in the first release.
	unread []int
	salt   string
	// lastPassword saves hashing a password again that many rows in a row have.
	lastPassword, lastFingerprint string

	// The rest serves the choice of one link for each row. twins counts the rows so far that are alike in every cell.
	twins map[uint64]int
	// seen holds the settings that a row has asked for, and claimed the links that a row has found by their short URL.
	seen    map[uint64]bool
	claimed map[int64]bool
}

func (li *linkImporter) newRowKeys(ctx context.Context) (k *rowKeys, err error) {
	k = &rowKeys{Import: li.Import, twins: map[uint64]int{}, seen: map[uint64]bool{}, claimed: map[int64]bool{}}
	k.unread = slices.DeleteFunc(slices.Clone(li.own), func(column int) bool {
		field := li.mapping.fieldOf(column)
		return field != "" && !slices.Contains(laterFields, field)
	})
	if li.mapping.has("password") {
		if k.salt, err = li.service.store.Secret(ctx, "imported_passwords"); err != nil {
			return nil, err
		}
	}
	if !li.options.LinkPerRow || !li.results.has(resultShortURL) {
		return k, nil
	}
	// Twins are numbered in the order in which they got their links, so a mended row comes after all that have one,
	// wherever it stands in the sheet.
	counted := map[uint64]bool{}
	for r, err := range li.records() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		wants, err := li.wantsOf(ctx, r)
		if err != nil {
			return nil, err
		}
		w := wants[0]
		if url := xxh3.HashString(w.resultURL); w.resultURL != "" && w.open() && w.place.slug == "" && !counted[url] {
			counted[url] = true
			k.twins[k.likeness(w)]++
		}
	}
	return k, nil
}

func (k *rowKeys) assign(ctx context.Context, wants []*wanted) error {
	for _, w := range wants {
		if w.unreadable != nil || w.place.slug != "" {
			continue
		}
		firstOfItsSettings := k.options.LinkPerRow && !k.seen[settingsOf(w)]
		if firstOfItsSettings {
			k.seen[settingsOf(w)] = true
		}
		if !w.open() {
			continue
		}
		// A mended row may be imported both before and after a spreadsheet program has dropped the seconds of its times.
		w.request.Import.ToTheMinute = k.results.has(resultStatus) && w.knownByTimes()
		shared, err := k.passwordKey(ctx, w)
		if err != nil {
			if w.unreadable = err; fault.KindOf(err) == fault.Internal {
				return err
			}
			continue
		}
		twin := 1
		if k.options.LinkPerRow {
			likeness := k.likeness(w)
			k.twins[likeness]++
			twin = k.twins[likeness]
		}
		own := func(unread []int) string { return fmt.Sprintf("%s row %x %d", shared, hashCells(w, unread), twin) }
		// A file that is imported both with and without the choice finds the links of the other time.
		switch w.request.Import.Key = own(k.unread); {
		case !k.options.LinkPerRow:
			w.request.Import.Key, w.otherKeys = shared, []string{w.request.Import.Key}
		case firstOfItsSettings:
			w.otherKeys = []string{shared}
		}
		if w.request.Password != nil && len(w.otherKeys) > 0 {
			w.otherKeys = append(w.otherKeys, protectedKey)
		}
		// An earlier import may have missed the totals, and so have taken their column for an unread one.
		if column, ok := k.mapping["clicks"]; ok {
			w.otherKeys = append(w.otherKeys, own(append(slices.Clip(k.unread), column)))
		}
	}
	return nil
}

// knownByTimes reports whether a row has no slug, and a start or an expiry is part of what finds its link.
func (w *wanted) knownByTimes() bool {
	return w.place.slug == "" && (w.request.StartsAt != nil || w.request.ExpiresAt != nil)
}

// passwordKey returns the key of all rows that have this row's password.
func (k *rowKeys) passwordKey(ctx context.Context, w *wanted) (string, error) {
	password := w.request.Password
	if password == nil {
		return w.request.Import.Key, nil
	}
	if *password != k.lastPassword {
		fingerprint, err := k.service.hasher.Fingerprint(ctx, *password, k.salt)
		if err != nil {
			return "", err
		}
		k.lastPassword, k.lastFingerprint = *password, fingerprint
	}
	return "password " + k.lastFingerprint, nil
}

// hashCells hashes what a row says in some columns. With its unread cells in a row's key, next month's customers get new
// links, and not those of this month's.
func hashCells(w *wanted, columns []int) uint64 {
	var texts []string
	for _, column := range columns {
		if text := sheet.Steady(w.record.Cells[column]); text != "" {
			texts = append(texts, text)
		}
	}
	// The order of the columns does not matter.
	slices.Sort(texts)
	return xxh3.HashString(strings.Join(texts, "\x00"))
}

func (k *rowKeys) likeness(w *wanted) uint64 { return settingsOf(w) ^ hashCells(w, k.unread) }

// settingsOf hashes what a row asks for. It is never stored.
func settingsOf(w *wanted) uint64 {
	text, _ := json.Marshal([]any{w.request.WithoutSeconds(), w.request.Password, w.place.host.name}) // A time that cannot be encoded fails its row later.
	return xxh3.Hash(text)
}
