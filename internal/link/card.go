package link

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// Limits on a Card. Those of its words are in characters.
const (
	MaxCardTitle       = 200
	MaxCardDescription = 500
	maxCardImageURL    = 2048
)

// ImagePath starts the path of an uploaded image on the links' listener.
const ImagePath = "/.img/"

var imageName = regexp.MustCompile(`^[0-9a-f]{32}\.(png|jpg)$`)

// Card is what chats and social networks show for a link, in place of the destination's own preview.
type Card struct {
	Title       string `json:"title" required:"false" doc:"Up to 200 characters."`
	Description string `json:"description" required:"false" doc:"Up to 500 characters."`
	Image       string `json:"image" required:"false" doc:"The path of an uploaded image, or the URL of one elsewhere."`
}

// UploadedImage returns the name in the path of an uploaded image, or "" for any other text.
func UploadedImage(path string) string {
	if name, ok := strings.CutPrefix(path, ImagePath); ok && imageName.MatchString(name) {
		return name
	}
	return ""
}

// Guarded reports whether the link's destination is only for those who pass a password or a click limit.
func (s *Settings) Guarded() bool { return s.PasswordHash != "" || s.MaxClicks > 0 }

// OneLine returns text with single spaces in place of its line breaks and other control characters.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, " "), func(r rune) bool {
		return r == ' ' || unicode.IsControl(r)
	}), " ")
}

func cleanCard(p Policy, c Card) (Card, error) {
	c = Card{Title: OneLine(c.Title), Description: OneLine(c.Description), Image: strings.TrimSpace(c.Image)}
	if n := utf8.RuneCountInString(c.Title); n > MaxCardTitle {
		return c, fault.BadField("preview", "The preview's title has %d characters; the limit is %d.", n, MaxCardTitle)
	}
	if n := utf8.RuneCountInString(c.Description); n > MaxCardDescription {
		return c, fault.BadField("preview", "The preview's description has %d characters; the limit is %d.", n, MaxCardDescription)
	}
	if c.Image == "" || UploadedImage(c.Image) != "" {
		return c, nil
	}
	u, err := whatwg.Parse(c.Image)
	if err != nil || u.Scheme() != "https" && u.Scheme() != "http" || len(u.Href(true)) > maxCardImageURL {
		return c, fault.BadField("preview", "The preview's image must be the path of an uploaded image, or a web address of up to %d bytes.", maxCardImageURL)
	}
	c.Image = u.Href(true)
	// As a path, an upload counts as used, and outlasts a change of the base URL.
	if p.serves(u) && UploadedImage(u.Pathname()) != "" {
		c.Image = u.Pathname()
	}
	return c, nil
}

// Scanned returns what a short URL's QR code holds.
func Scanned(shortURL string) string { return shortURL + "?" + QRMark + "=1" }
