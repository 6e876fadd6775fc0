package redirector

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/sync/singleflight"

	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/picture"
	"github.com/hoptrail/hoptrail/redirector/internal/page"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
	"github.com/hoptrail/hoptrail/redirector/internal/table"
)

const (
	// A look is read again after lookLifetime. A page waits lookPatience for that, and then makes do with the last one.
	lookLifetime = time.Second
	lookPatience = 500 * time.Millisecond
	maxLooks     = 10_000
	// imageLifetime is how long an image may be served after it was removed.
	imageLifetime   = 10 * time.Minute
	imageCacheBytes = 8 << 20
	// parallelImageReads keeps a flood of unknown names from taking the store's connections from links.
	parallelImageReads = 2
)

// BrandStore is the part of the link store that holds looks and images.
type BrandStore interface {
	Look(ctx context.Context, workspace int64) (brand.Look, error)
	Image(ctx context.Context, name string) ([]byte, error)
}

// brands reads workspaces' looks and images, and remembers them for a while. No redirect asks it anything.
type brands struct {
	store BrandStore
	// looks holds a remembered[*page.Brand] under each workspace's id, and images a remembered[[]byte] under each name.
	looks, images table.Table
	flights       singleflight.Group
	imageReads    chan struct{}
}

type remembered[T any] struct {
	value T
	until time.Time
}

func recall[T any](from table.Table, key table.Key) (value T, fresh bool) {
	found, _ := from.GetIfPresent(key)
	last, _ := found.(remembered[T])
	return last.value, time.Now().Before(last.until)
}

func newBrands(store BrandStore) *brands {
	return &brands{
		store: store, imageReads: make(chan struct{}, parallelImageReads),
		looks:  table.New(maxLooks, func(table.Key, any) uint32 { return 1 }),
		images: table.New(imageCacheBytes, func(_ table.Key, image any) uint32 { return uint32(len(image.(remembered[[]byte]).value)) + 200 }),
	}
}

// show answers with a page in a workspace's look. Workspace 0 stands for the default domain.
func (b *brands) show(c *fasthttp.RequestCtx, workspace int64, p page.Page) {
	p.Brand = b.of(workspace)
	p.Write(c)
}

// of returns what pages show of a workspace, or nil.
func (b *brands) of(workspace int64) *page.Brand {
	key := table.Key{Domain: workspace}
	last, fresh := recall[*page.Brand](b.looks, key)
	if fresh {
		return last
	}
	read := b.flights.DoChan(strconv.FormatInt(workspace, 10), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), resolve.Patience)
		defer cancel()
		shown := last
		if look, err := b.store.Look(ctx, workspace); look.Shown() {
			shown = &page.Brand{Name: look.Name, Logo: look.Logo, Color: look.Color, Ink: look.Ink()}
		} else if err == nil {
			shown = nil
		}
		b.looks.Set(key, remembered[*page.Brand]{shown, time.Now().Add(lookLifetime)})
		return shown, nil
	})
	select {
	case result := <-read:
		return result.Val.(*page.Brand)
	case <-time.After(lookPatience):
		return last
	}
}

func (b *brands) image(name string) ([]byte, error) {
	key := table.Key{Slug: strings.Clone(name)}
	if data, fresh := recall[[]byte](b.images, key); fresh {
		return data, nil
	}
	data, err, _ := b.flights.Do(key.Slug, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), resolve.Patience)
		defer cancel()
		select {
		case b.imageReads <- struct{}{}:
			defer func() { <-b.imageReads }()
		case <-ctx.Done():
			return []byte(nil), ctx.Err()
		}
		data, err := b.store.Image(ctx, key.Slug)
		if err == nil {
			b.images.Set(key, remembered[[]byte]{data, time.Now().Add(imageLifetime)})
		}
		return data, err
	})
	return data.([]byte), err
}

// serveImage answers a path that may be an uploaded image's, and reports whether it was.
func (r *Redirector) serveImage(c *fasthttp.RequestCtx, path string) bool {
	name := link.UploadedImage("/" + path)
	if name == "" {
		return false
	}
	switch data, err := r.brands.image(name); {
	case fault.KindOf(err) == fault.NotFound:
		return false
	case err != nil:
		r.unavailable(c, err)
	default:
		c.SetContentType(picture.ContentType(name))
		// The name is a hash of the data, so it never changes.
		c.Response.Header.Set(fasthttp.HeaderCacheControl, "public, max-age=604800, immutable")
		c.Response.Header.Set(fasthttp.HeaderXContentTypeOptions, "nosniff")
		c.Response.SetBodyRaw(data)
	}
	return true
}
