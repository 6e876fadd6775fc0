package link

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// MaxPathSlugParts is how many parts the slug of a link that forwards paths may have. Each costs an unknown path a look-up.
	MaxPathSlugParts = 4
	// maxPathBytes bounds a forwarded path, as it was sent.
	maxPathBytes = 2048
	// maxDecodings is how many layers of percent-encoding a forwarded path may have.
	maxDecodings = 4
)

// anyEscape also matches the %uXXXX of Microsoft's servers.
var anyEscape = regexp.MustCompile(`%[0-9a-fA-F]{2}|%[uU][0-9a-fA-F]{4}`)

// CleanPath returns what followed a slug and its slash as it is forwarded, and whether it may be. Servers differ in how
// often they decode a path and in what they take for a dot or a slash, so every such reading must stay below the destination.
func CleanPath(raw string) (string, bool) {
	if len(raw) > maxPathBytes {
		return "", false
	}
	reading := raw
	for range maxDecodings + 1 {
		if !utf8.ValidString(reading) || climbs(reading) {
			return "", false
		}
		// The compatibility form turns full-width dots, slashes and percent signs into the usual ones.
		next := norm.NFKC.String(anyEscape.ReplaceAllStringFunc(reading, unescape))
		if next == reading {
			return escapePath(raw), true
		}
		reading = next
	}
	return "", false
}

func unescape(escape string) string {
	n, _ := strconv.ParseUint(strings.TrimLeft(escape, "%uU"), 16, 16) // anyEscape has matched the digits.
	if len(escape) == len("%2e") {
		return string([]byte{byte(n)})
	}
	return string(rune(n))
}

// climbs reports whether a decoded path could lead anywhere but down.
func climbs(path string) bool {
	if strings.HasPrefix(path, "/") || strings.ContainsFunc(path, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return true
	}
	// Java's servers drop what follows a semicolon, and Windows drops the spaces and dots at a name's end.
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return strings.ContainsRune("/;?#", r) }) {
		if strings.Contains(part, ".") && strings.Trim(part, ". +") == "" {
			return true
		}
	}
	return false
}

// escapePath encodes the bytes that a path cannot hold, and keeps its escapes as they are.
func escapePath(raw string) string {
	var path strings.Builder
	for _, b := range []byte(raw) {
		if b <= ' ' || b >= 0x7f || strings.IndexByte("\"#<>?^`{|}", b) >= 0 {
			fmt.Fprintf(&path, "%%%02X", b)
		} else {
			path.WriteByte(b)
		}
	}
	return path.String()
}

// AppendPath puts a path from CleanPath below a destination's own, before its query and fragment.
func AppendPath(destination, path string) string {
	scheme, rest, _ := strings.Cut(destination, ":")
	rest, hasPath := strings.CutPrefix(rest, "//")
	if path == "" || !hasPath {
		return destination
	}
	end := strings.IndexAny(rest+"?", "?#")
	return scheme + "://" + strings.TrimSuffix(rest[:end], "/") + "/" + path + rest[end:]
}

// visited returns the link at an address, or else the one that forwards its path, as a reported URL may have one.
func (s *Service) visited(ctx context.Context, a Address) (Link, error) {
	l, err := s.at(ctx, a)
	parts := strings.SplitN(a.Slug, "/", MaxPathSlugParts+1)
	for n := len(parts) - 1; n > 0 && fault.KindOf(err) == fault.NotFound; n-- {
		if l, err = s.at(ctx, Address{Domain: a.Domain, Slug: strings.Join(parts[:n], "/")}); err == nil && !l.ForwardPath {
			l, err = Link{}, fault.Missing("link")
		}
	}
	return l, err
}

// checkPathSlugs refuses a slug below which the redirector would not look.
func (l *Link) checkPathSlugs() error {
	if !l.ForwardPath {
		return nil
	}
	for _, a := range l.Addresses() {
		if strings.Count(a.Slug, "/") >= MaxPathSlugParts {
			return fault.BadField("forward_path", "To forward paths, the slug and each alias may have %d parts between slashes at most.", MaxPathSlugParts)
		}
	}
	return nil
}
