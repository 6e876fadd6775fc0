// Package brand holds what a workspace's customers see of it: its logo and colour, the design of its QR codes, the
// previews of its links, and the images of all three.
package brand

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/picture"
)

// Look is a workspace's name with its logo's path and its colour, either of which may be empty.
type Look struct{ Name, Logo, Color string }

// Shown reports whether visitors see the look. Until a workspace has chosen one, its name stays among its members.
func (l Look) Shown() bool { return l.Logo != "" || l.Color != "" }

// Ink returns the colour of words on the look's colour, or "" if it has none.
func (l Look) Ink() string {
	if c, ok := picture.ParseColor(l.Color); ok {
		return c.Ink().String()
	}
	return ""
}

// Store keeps looks, designs and images. Saving a path that no image has gives ErrNoImage.
type Store interface {
	link.Finder
	Look(ctx context.Context, workspace int64) (Look, error)
	SetLook(ctx context.Context, workspace int64, l Look) error
	// QRDesign is the zero value until one is saved.
	QRDesign(ctx context.Context, workspace int64) (QRDesign, error)
	SetQRDesign(ctx context.Context, workspace int64, d QRDesign) error
	// AddImage gives ErrFull if the workspace's images would pass MaxImageBytes. Adding one again is no error.
	AddImage(ctx context.Context, workspace int64, p picture.Picture, now time.Time) error
	// Image returns an image of any workspace, since all are public to whoever knows their name.
	Image(ctx context.Context, name string) ([]byte, error)
	// RemoveUnusedImages notes which images are unused now, and removes those that have been so since before a time.
	RemoveUnusedImages(ctx context.Context, now, before time.Time) error
}

// Service applies the rules of brands.
type Service struct {
	store  Store
	links  *link.Service
	client *fetch.Client
	now    func() time.Time
	// preparing lets one upload at a time be unpacked, which can take 200 MB.
	preparing chan struct{}
}

// NewService returns a Service that reads destinations through client.
func NewService(store Store, links *link.Service, client *fetch.Client, now func() time.Time) *Service {
	return &Service{store: store, links: links, client: client, now: now, preparing: make(chan struct{}, 1)}
}

// Look returns the look of the actor's workspace.
func (s *Service) Look(ctx context.Context, actor account.Actor) (Look, error) {
	if err := actor.Require(account.Readers); err != nil {
		return Look{}, err
	}
	return s.store.Look(ctx, actor.Workspace)
}

// SetLook replaces the workspace's logo and colour.
func (s *Service) SetLook(ctx context.Context, actor account.Actor, logo, color string) (Look, error) {
	if err := actor.Require(account.Owners); err != nil {
		return Look{}, err
	}
	if err := checkLogo(logo); err != nil {
		return Look{}, err
	}
	if color != "" {
		parsed, err := parseColor(color)
		if err != nil {
			return Look{}, err
		}
		color = parsed.String()
	}
	if err := s.store.SetLook(ctx, actor.Workspace, Look{Logo: logo, Color: color}); err != nil {
		return Look{}, err
	}
	return s.store.Look(ctx, actor.Workspace)
}

func checkLogo(path string) error {
	if path != "" && link.UploadedImage(path) == "" {
		return fault.BadField("logo", "The logo must be the path of an uploaded image.")
	}
	return nil
}

func parseColor(text string) (picture.Color, error) {
	c, ok := picture.ParseColor(text)
	if !ok {
		return c, fault.BadField("color", "%.40q is not a colour such as #0a7d55.", text)
	}
	return c, nil
}
