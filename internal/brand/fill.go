package brand

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/picture"
)

var (
	pageLimits  = fetch.Limits{Time: 8 * time.Second, Bytes: 1 << 20, Redirects: 5}
	imageLimits = fetch.Limits{Time: 8 * time.Second, Bytes: picture.MaxBytes + 1, Redirects: 5}

	errLimited = fault.New(fault.Conflict, "limited_link", "A link with a click limit is never fetched, since its destination may work only once.")
)

// Found is the card that a page gives itself.
type Found struct {
	link.Card
	// ImageProblem says why the page's image was left out, if it was.
	ImageProblem string
}

// Draft is a link in the editor, which may differ from the saved one.
type Draft struct {
	// Link is 0 for one that is not saved yet.
	Link      int64
	URL       string
	MaxClicks int64
}

// Suggest reads a card from a draft's destination, and changes no link. The page's image is kept as an upload.
func (s *Service) Suggest(ctx context.Context, actor account.Actor, d Draft) (Found, error) {
	if err := actor.MayEdit(); err != nil {
		return Found{}, err
	}
	if d.Link != 0 {
		l, err := s.links.Get(ctx, actor, d.Link)
		if err != nil {
			return Found{}, err
		}
		d.URL, d.MaxClicks = cmp.Or(d.URL, l.URL), cmp.Or(d.MaxClicks, l.MaxClicks)
	}
	if d.MaxClicks != 0 {
		return Found{}, errLimited
	}
	page, err := s.get(ctx, d.URL, "text/html,application/xhtml+xml", pageLimits)
	if err != nil {
		return Found{}, err
	}
	found := Found{Card: cardOf(page)}
	if found.Card == (link.Card{}) {
		return found, fault.New(fault.Invalid, "no_preview", "The destination is not a web page with a title, a description or an image.")
	}
	if found.Image == "" {
		return found, nil
	}
	found.Image, err = s.copyImage(ctx, actor, found.Image)
	if err != nil && fault.KindOf(err) != fault.Internal {
		found.ImageProblem, err = err.Error(), nil
	}
	return found, err
}

// Fill gives a link's title, and each part of its card, the destination's own if it is empty.
func (s *Service) Fill(ctx context.Context, actor account.Actor, id int64) (Found, error) {
	found, err := s.Suggest(ctx, actor, Draft{Link: id})
	if err != nil {
		return found, err
	}
	// The link is read again, since someone may have typed a title while the page was fetched.
	l, err := s.links.Get(ctx, actor, id)
	if err != nil {
		return found, err
	}
	own := l.Preview
	found.Card = link.Card{Title: cmp.Or(own.Title, found.Title), Description: cmp.Or(own.Description, found.Description), Image: cmp.Or(own.Image, found.Image)}
	_, err = s.links.Update(ctx, actor, id, link.Fields{Title: new(cmp.Or(l.Title, found.Title)), ExtraFields: link.ExtraFields{Preview: &found.Card}})
	return found, err
}

// copyImage keeps a copy, since the image's own address would tell crawlers where a guarded link leads.
func (s *Service) copyImage(ctx context.Context, actor account.Actor, address string) (path string, err error) {
	file, err := s.get(ctx, address, "image/png,image/jpeg,image/webp,image/gif", imageLimits)
	if err != nil {
		return "", err
	}
	p, err := s.Upload(ctx, actor, file.Body, ForPreview)
	if err != nil {
		return "", err
	}
	return link.ImagePath + p.Name, nil
}

func (s *Service) get(ctx context.Context, address, accept string, limits fetch.Limits) (fetch.Response, error) {
	address, err := s.client.Check(ctx, "url", address)
	if err != nil {
		return fetch.Response{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return fetch.Response{}, err
	}
	request.Header.Set("Accept", accept)
	answer, err := s.client.Do(request, limits)
	if err != nil {
		return answer, fault.New(fault.Invalid, "fetch_failed", "%s could not be read: %v.", request.URL.Host, err)
	}
	if answer.Status != http.StatusOK {
		return answer, fault.New(fault.Invalid, "fetch_failed", "%s answered with status %d.", answer.URL.Host, answer.Status)
	}
	return answer, nil
}
