// Package page renders what a visitor sees in place of a redirect, in their language.
//
// To add a page, declare a Kind, and put its words in every language into a file of the folder words.
package page

import (
	"crypto/rand"
	_ "embed"
	"html/template"

	"github.com/valyala/fasthttp"
)

// FormField is the hidden field in which each page with a form carries a random value of its own.
const FormField = "form"

// ConfirmField marks the form of the Confirm page, which a link that passes posts on must tell from any other.
const ConfirmField = "hoptrail_confirm"

// Page is a Kind, and what it shows beside its heading and text. All but the Kind may be left out.
type Page struct {
	Kind Kind
	// Referrer is carried on to the request that the page's form sends.
	Referrer string
	// Address is shown as text.
	Address *Address
	// Note is the key of a further paragraph.
	Note string
	// Links are shown as buttons. The first is the main one.
	Links []Link
	Brand *Brand
}

// Link is a button that leads somewhere.
type Link struct {
	// Label is a key of the words.
	Label string
	// URL may have any scheme, so it must have been checked as a destination is.
	URL template.URL
}

// Address is a URL, cut so that its host can stand out.
type Address struct{ Before, Host, After string }

// Brand is whose page it is. Logo is a path, and Ink is the colour of words on Color.
type Brand struct{ Name, Logo, Color, Ink string }

//go:embed page.html
var source string

var layout = template.Must(template.New("page").Parse(source))

// view is a page in one language.
type view struct {
	Page
	Language string
}

func (v view) Say(key string) string { return say(key, v.Language) }
func (v view) Title() string         { return v.Say(v.Kind.name + ".title") }
func (v view) Body() string          { return v.Say(v.Kind.name + ".body") }
func (v view) Problem() string       { return v.Say(v.Kind.problem) }
func (v view) HasForm() bool         { return v.Kind.asks != noForm }
func (v view) AsksPassword() bool    { return v.Kind.asks == aPassword }
func (v view) FormID() string        { return rand.Text() }

// Write makes a page with no brand the response.
func Write(c *fasthttp.RequestCtx, kind Kind, referrer string) {
	Page{Kind: kind, Referrer: referrer}.Write(c)
}

// Write makes the page the response.
func (p Page) Write(c *fasthttp.RequestCtx) {
	render(c, p.Kind.status, layout, view{p, languageFor(c.Request.Header.Peek(fasthttp.HeaderAcceptLanguage))})
}

func render(c *fasthttp.RequestCtx, status int, layout *template.Template, content any) {
	c.SetStatusCode(status)
	c.SetContentType("text/html; charset=utf-8")
	header := &c.Response.Header
	header.Set(fasthttp.HeaderCacheControl, "no-store")
	// There is no form-action, since browsers apply it to the redirect that follows the form too.
	header.Set(fasthttp.HeaderContentSecurityPolicy, "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'")
	header.Set(fasthttp.HeaderXContentTypeOptions, "nosniff")
	if err := layout.Execute(c, content); err != nil {
		panic(err) // The template is fixed and the response is in memory.
	}
}
