package brand

import (
	"cmp"
	"context"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/picture"
	"github.com/hoptrail/hoptrail/internal/qrcode"
)

// MaxCodes is how many codes are printed at once.
const MaxCodes = 5000

// QRDesign is how QR codes look. What is left empty is as in a plain code.
type QRDesign struct {
	Foreground string `json:"foreground" required:"false" example:"#0a4d35" doc:"Black by default."`
	Background string `json:"background" required:"false" example:"#ffffff" doc:"White by default."`
	Style      string `json:"style" required:"false" enum:"square,rounded,dots"`
	Logo       string `json:"logo" required:"false" doc:"The path of an uploaded image, or empty."`
}

// Over returns the design with what it leaves empty taken from another.
func (d QRDesign) Over(base QRDesign) QRDesign {
	return QRDesign{cmp.Or(d.Foreground, base.Foreground), cmp.Or(d.Background, base.Background), cmp.Or(d.Style, base.Style), cmp.Or(d.Logo, base.Logo)}
}

func spelled(d qrcode.Design, logo string) QRDesign {
	return QRDesign{Foreground: d.Foreground.String(), Background: d.Background.String(), Style: string(d.Style), Logo: logo}
}

func (d QRDesign) checked() (design qrcode.Design, err error) {
	d = d.Over(spelled(qrcode.Plain, ""))
	design.Style = qrcode.Style(d.Style)
	if design.Foreground, err = parseColor(d.Foreground); err != nil {
		return design, err
	}
	if design.Background, err = parseColor(d.Background); err != nil {
		return design, err
	}
	return design, cmp.Or(checkLogo(d.Logo), design.Check())
}

// QRDesign returns the design that the workspace has saved, or else the plain one.
func (s *Service) QRDesign(ctx context.Context, actor account.Actor) (QRDesign, error) {
	if err := actor.Require(account.Members); err != nil {
		return QRDesign{}, err
	}
	saved, err := s.store.QRDesign(ctx, actor.Workspace)
	return saved.Over(spelled(qrcode.Plain, "")), err
}

// SetQRDesign replaces the workspace's design, unless it would not scan.
func (s *Service) SetQRDesign(ctx context.Context, actor account.Actor, d QRDesign) (QRDesign, error) {
	if err := actor.MayEdit(); err != nil {
		return d, err
	}
	design, err := d.checked()
	if err != nil {
		return d, err
	}
	d = spelled(design, d.Logo)
	return d, s.store.SetQRDesign(ctx, actor.Workspace, d)
}

// Printer returns what draws codes in a design.
func (s *Service) Printer(ctx context.Context, actor account.Actor, d QRDesign) (*qrcode.Printer, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	design, err := d.checked()
	if err != nil {
		return nil, err
	}
	logo := picture.Picture{Name: link.UploadedImage(d.Logo)}
	if logo.Name != "" {
		if logo.Data, err = s.store.Image(ctx, logo.Name); fault.KindOf(err) == fault.NotFound {
			return nil, ErrNoImage
		} else if err != nil {
			return nil, err
		}
	}
	return qrcode.NewPrinter(design, logo)
}

// Printable returns the links to print: those with the ids, or with no ids those of the list, oldest first.
func (s *Service) Printable(ctx context.Context, actor account.Actor, ids []int64, list link.Listing) ([]link.Link, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		list.Order, list.Limit = link.Oldest, MaxCodes
		links, more, err := s.links.List(ctx, actor, list)
		if more != "" {
			return nil, fault.New(fault.Invalid, "too_many_qr_codes", "A ZIP holds at most %d codes. Narrow the list by a tag or a folder.", MaxCodes)
		}
		return links, err
	}
	found, err := s.store.LinksByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	var links []link.Link
	seen := map[int64]bool{}
	for _, id := range ids {
		l, ok := found[id]
		if !ok || !l.VisibleTo(actor) {
			return nil, fault.Missing("link")
		}
		if !seen[id] {
			links, seen[id] = append(links, l), true
		}
	}
	return links, nil
}
