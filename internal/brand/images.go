package brand

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/picture"
)

// Use is what an image is uploaded for. Its value is the longest side that is kept, in pixels.
type Use int

// The uses.
const (
	ForPreview Use = 1200
	ForLogo    Use = 512
)

const (
	// MaxImageBytes bounds all the images of a workspace.
	MaxImageBytes = 500 << 20
	// unusedLifetime leaves time to save a form, or to import links again after a purge.
	unusedLifetime = 7 * 24 * time.Hour
)

// The refusals of a Store.
var (
	ErrFull = fault.New(fault.Conflict, "too_many_images",
		"The workspace's images have reached their limit of %d MB. One that nothing uses is removed after 7 days.", MaxImageBytes>>20)
	ErrNoImage = fault.New(fault.Invalid, "image_missing", "That image is not stored here, or was removed while nothing used it. Upload it again.")
)

// Upload checks a file and keeps its image. The same file gets the same name every time.
func (s *Service) Upload(ctx context.Context, actor account.Actor, file []byte, use Use) (picture.Picture, error) {
	if err := actor.MayEdit(); err != nil {
		return picture.Picture{}, err
	}
	p, err := s.prepare(ctx, file, use)
	if err != nil {
		return p, err
	}
	return p, s.store.AddImage(ctx, actor.Workspace, p, s.now())
}

func (s *Service) prepare(ctx context.Context, file []byte, use Use) (picture.Picture, error) {
	select {
	case s.preparing <- struct{}{}:
		defer func() { <-s.preparing }()
		return picture.Prepare(file, int(use))
	case <-ctx.Done():
		return picture.Picture{}, ctx.Err()
	}
}

// Image returns the data of an uploaded image.
func (s *Service) Image(ctx context.Context, actor account.Actor, name string) ([]byte, error) {
	if err := actor.Require(account.Readers); err != nil {
		return nil, err
	}
	if link.UploadedImage(link.ImagePath+name) == "" {
		return nil, fault.Missing("image")
	}
	return s.store.Image(ctx, name)
}

// Jobs returns the job that removes unused images.
func (s *Service) Jobs() []jobs.Job {
	return []jobs.Job{{Name: "unused_images", Every: 6 * time.Hour, Run: func(ctx context.Context, now time.Time) error {
		return s.store.RemoveUnusedImages(ctx, now, now.Add(-unusedLifetime))
	}}}
}
