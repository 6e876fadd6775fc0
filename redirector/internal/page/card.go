package page

import (
	_ "embed"
	"html/template"

	"github.com/valyala/fasthttp"
)

// Card is the page that a preview crawler reads. Its addresses are whole URLs, and all but Title and URL may be empty.
type Card struct {
	Title, Description, Image, Site string
	// URL is the short link. With the destination there, a crawler would go on and show that page's preview.
	URL string
	// Destination is for a person who was taken for a crawler.
	Destination string
}

//go:embed card.html
var cardSource string

var cardLayout = template.Must(template.New("card").Parse(cardSource))

// Write makes the card the response.
func (card Card) Write(c *fasthttp.RequestCtx) {
	render(c, fasthttp.StatusOK, cardLayout, card)
}
