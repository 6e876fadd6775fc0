// Package page renders what a visitor sees in place of a redirect, in English or Chinese.
package page

import (
	"crypto/rand"
	_ "embed"
	"html/template"
	"net/http"

	"github.com/valyala/fasthttp"
	"golang.org/x/text/language"
)

// Kind is one of the pages.
type Kind int

// The pages. The last three ask for a password.
const (
	NotFound Kind = iota
	Gone
	Unavailable
	Broken
	BadRequest
	TooLarge
	WrongMethod
	// PeopleOnly is what a bot gets from a link with a click limit.
	PeopleOnly
	// Confirm is what such a link shows to a visitor who looks like a bot and may not be one. It has a button.
	Confirm
	Locked
	WrongPassword
	TooManyGuesses
)

// text is in English, then in Chinese.
type text [2]string

type wording struct {
	status      int
	title, body text
	problem     text
}

var (
	lockedTitle = text{"This link is protected", "此链接受密码保护"}
	lockedBody  = text{"Enter its password to continue.", "请输入密码以继续访问。"}
	label       = text{"Password", "密码"}
	button      = text{"Continue", "继续"}
	languages   = text{"en", "zh-Hans"}
)

var wordings = [...]wording{
	NotFound: {status: http.StatusNotFound, title: text{"Link not found", "找不到此链接"},
		body: text{"Check the address for a typing mistake, or ask whoever sent it to you.", "请检查地址是否输入有误，或联系发送链接的人。"}},
	Gone: {status: http.StatusGone, title: text{"This link has expired", "此链接已失效"},
		body: text{"It was set to work for a limited time or number of visits. Ask whoever sent it for a new one.", "它已超过有效期或访问次数上限。请向发送者索取新的链接。"}},
	Unavailable: {status: http.StatusServiceUnavailable, title: text{"Please try again in a moment", "请稍后再试"},
		body: text{"This link cannot be looked up right now.", "暂时无法查询此链接。"}},
	Broken: {status: http.StatusInternalServerError, title: text{"Something went wrong", "出错了"},
		body: text{"The fault is on our side. Please try again later.", "服务器出现故障，请稍后再试。"}},
	BadRequest: {status: http.StatusBadRequest, title: text{"This request cannot be read", "无法识别此请求"},
		body: text{"It is not valid HTTP, it came too slowly, or its body is over 64 KB.", "请求不是有效的 HTTP、发送过慢，或正文超过 64 KB。"}},
	TooLarge: {status: http.StatusRequestHeaderFieldsTooLarge, title: text{"This request is too large", "请求过大"},
		body: text{"Its address and headers are over 32 KB. Clearing this site's cookies may help.", "地址和请求头超过了 32 KB。可以尝试清除本站的 Cookie。"}},
	WrongMethod: {status: http.StatusMethodNotAllowed, title: text{"This link takes no data", "此链接不接受提交数据"},
		body: text{"Open it in a browser instead.", "请直接在浏览器中打开。"}},
	PeopleOnly: {status: http.StatusOK, title: text{"Open this link in a browser", "请在浏览器中打开此链接"},
		body: text{"It works a limited number of times, so previews and automated visits are not let through.", "此链接限制访问次数，因此不对预览和自动程序开放。"}},
	Confirm: {status: http.StatusOK, title: text{"Continue to this link?", "要继续访问此链接吗？"},
		body: text{"It works a limited number of times, and this step keeps mail scanners from using it up.", "此链接限制访问次数，这一步可以防止邮件扫描器把次数用完。"}},
	Locked:         {http.StatusOK, lockedTitle, lockedBody, text{}},
	WrongPassword:  {http.StatusForbidden, lockedTitle, lockedBody, text{"That password is not right.", "密码不正确。"}},
	TooManyGuesses: {http.StatusTooManyRequests, lockedTitle, lockedBody, text{"Too many attempts. Wait a minute, then try again.", "尝试次数过多，请一分钟后再试。"}},
}

//go:embed page.html
var source string

var (
	layout  = template.Must(template.New("page").Parse(source))
	matcher = language.NewMatcher([]language.Tag{language.English, language.SimplifiedChinese, language.TraditionalChinese})
)

type view struct {
	Language, Title, Body string
	Form                  *form
}

// form asks for a password if it has a label, and is otherwise a button alone.
type form struct{ Label, Button, Problem, Referrer, ID string }

// FormField is the hidden field in which each page with a form carries a random value of its own.
const FormField = "form"

// ConfirmField marks the form of the Confirm page, which a link that passes posts on must tell from any other.
const ConfirmField = "hoptrail_confirm"

// maxAcceptLanguage is more than any browser sends.
const maxAcceptLanguage = 200

// Write makes a page the response. A page with a form carries the referrer on to the request that it sends.
func Write(c *fasthttp.RequestCtx, kind Kind, referrer string) {
	accepted := c.Request.Header.Peek(fasthttp.HeaderAcceptLanguage)
	tags, _, _ := language.ParseAcceptLanguage(string(accepted[:min(len(accepted), maxAcceptLanguage)])) // No tags mean English.
	_, match, _ := matcher.Match(tags...)
	in := min(match, 1)

	w := wordings[kind]
	v := view{Language: languages[in], Title: w.title[in], Body: w.body[in]}
	if kind >= Confirm {
		v.Form = &form{Button: button[in], Problem: w.problem[in], Referrer: referrer, ID: rand.Text()}
	}
	if kind >= Locked {
		v.Form.Label = label[in]
	}
	c.SetStatusCode(w.status)
	c.SetContentType("text/html; charset=utf-8")
	header := &c.Response.Header
	header.Set(fasthttp.HeaderCacheControl, "no-store")
	// There is no form-action, since browsers apply it to the redirect that follows the form too.
	header.Set(fasthttp.HeaderContentSecurityPolicy, "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'")
	header.Set(fasthttp.HeaderXContentTypeOptions, "nosniff")
	if err := layout.Execute(c, v); err != nil {
		panic(err) // The template is fixed and the response is in memory.
	}
}
