package sqlstore

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/picture"
)

func TestAnImageIsRemovedOnlyAfterAWeekWithNoUse(t *testing.T) {
	ctx, start := t.Context(), time.Now()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := OpenSQLite(ctx, filepath.Join(t.TempDir(), "links.sqlite"))
	check(err)
	defer s.Close()
	name := func(letter rune) string { return strings.Repeat(string(letter), 32) + ".png" }
	for _, letter := range "abcd" {
		check(s.AddImage(ctx, 1, picture.Picture{Name: name(letter), Data: []byte{0, 1}}, start))
	}
	l := &link.Link{Workspace: 1, Domain: link.DefaultDomain, Slug: "card"}
	l.Preview.Image = imagePath(name('a'))
	check(s.InsertLinks(ctx, []*link.Link{l}, nil, link.Entry{Action: link.Created}))
	check(s.SetLook(ctx, 1, brand.Look{Logo: imagePath(name('b'))}))
	check(s.SetQRDesign(ctx, 1, brand.QRDesign{Logo: imagePath(name('c'))}))
	keptOn := func(day int, want string) {
		t.Helper()
		check(s.RemoveUnusedImages(ctx, start.AddDate(0, 0, day), start.AddDate(0, 0, day-7)))
		kept := ""
		for _, letter := range "abcd" {
			if _, err := s.Image(ctx, name(letter)); err == nil {
				kept += string(letter)
			}
		}
		if kept != want {
			t.Errorf("day %d keeps %q, want %q", day, kept, want)
		}
	}
	keptOn(6, "abcd")
	keptOn(8, "abc")
	_, err = s.PurgeLinks(ctx, 1, []int64{l.ID}, start)
	check(errors.Join(err, s.SetLook(ctx, 1, brand.Look{})))
	keptOn(9, "abc")
	keptOn(17, "c")

	check(s.write(ctx).Exec("UPDATE images SET size = ?", brand.MaxImageBytes).Error)
	if err := s.AddImage(ctx, 1, picture.Picture{Name: name('e'), Data: []byte{0}}, start); !errors.Is(err, brand.ErrFull) {
		t.Errorf("an image past the workspace's limit got %v", err)
	}
}
