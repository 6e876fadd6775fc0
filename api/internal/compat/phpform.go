package compat

import (
	"io"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// escapeOrUnescaped matches a whole escape, or else a character for which Go drops the parameter and PHP does not.
var escapeOrUnescaped = regexp.MustCompile(`%[[:xdigit:]]{2}|[%;]`)

// parsePHPForm fills the request's form with all that PHP would keep. Its error is a body that is too large or
// incomplete, which FormValue would hide.
func parsePHPForm(req *http.Request) error {
	req.URL.RawQuery = escapeForGo(req.URL.RawQuery)
	if kind, _, _ := mime.ParseMediaType(req.Header.Get("Content-Type")); kind == "application/x-www-form-urlencoded" {
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return checkBody(err)
		}
		req.Body = io.NopCloser(strings.NewReader(escapeForGo(string(body))))
	}
	// PHP's curl sends an array of fields as a multipart form. This call reads both kinds.
	return checkBody(req.ParseMultipartForm(maxBody))
}

func escapeForGo(form string) string {
	return escapeOrUnescaped.ReplaceAllStringFunc(form, func(match string) string {
		if len(match) > 1 {
			return match
		}
		return url.QueryEscape(match)
	})
}
