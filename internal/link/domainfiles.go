package link

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Limits on a domain's verification files. Apple reads no larger file than maxJSONFileBytes.
const (
	maxFiles         = 20
	maxJSONFileBytes = 128 << 10
	maxTextFileBytes = 1 << 10
)

const (
	appleFile   = ".well-known/apple-app-site-association"
	androidFile = ".well-known/assetlinks.json"
)

// weChatFile matches the files of WeChat's official accounts and of WeCom.
var weChatFile = regexp.MustCompile(`^(MP|WW)_verify_[A-Za-z0-9]{1,64}\.txt$`)

// Files are the texts by which Apple, Android and WeChat verify a domain, by their path without its first slash.
type Files map[string]string

// IsFilePath reports whether a domain can have a file at a path. Every visit asks, so an ordinary slug is ruled out at once.
func IsFilePath(path string) bool {
	return len(path) > len("MP_verify_.txt") && (path == appleFile || path == androidFile || path[2] == '_' && weChatFile.MatchString(path))
}

// cleanFiles leaves out the files with no content.
func cleanFiles(given Files) (Files, error) {
	files := Files{}
	for _, typed := range slices.Sorted(maps.Keys(given)) {
		// Windows' editors start a file with a byte order mark, which is no JSON.
		path, content := strings.TrimPrefix(typed, "/"), strings.TrimPrefix(given[typed], "\ufeff")
		switch {
		case !IsFilePath(path):
			return nil, fault.BadField("files", "%.100q is not %s, %s, or a name such as MP_verify_a1B2.txt.", typed, appleFile, androidFile)
		case strings.TrimSpace(content) == "":
			continue
		case files[path] != "":
			return nil, fault.BadField("files", "%s is given twice.", path)
		case len(files) == maxFiles:
			return nil, fault.BadField("files", "A domain can have %d files at most.", maxFiles)
		}
		if err := checkFile(path, content); err != nil {
			return nil, err
		}
		files[path] = content
	}
	return files, nil
}

func checkFile(path, content string) error {
	limit := maxJSONFileBytes
	if strings.HasSuffix(path, ".txt") {
		limit = maxTextFileBytes
	}
	if len(content) > limit {
		return fault.BadField("files", "%s has %d bytes; the limit is %d.", path, len(content), limit)
	}
	if !utf8.ValidString(content) || strings.ContainsFunc(content, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }) {
		return fault.BadField("files", "%s is not plain text in UTF-8.", path)
	}
	if limit == maxTextFileBytes {
		return nil
	}
	var value any
	if err := json.Unmarshal([]byte(content), &value); err != nil {
		return fault.BadField("files", "%s is not JSON: %v.", path, err)
	}
	if _, ok := value.(map[string]any); path == appleFile && !ok {
		return fault.BadField("files", `%s must be a JSON object, such as {"applinks": …}.`, path)
	}
	if _, ok := value.([]any); path == androidFile && !ok {
		return fault.BadField("files", `%s must be a JSON list, such as [{"relation": …, "target": …}].`, path)
	}
	return nil
}

// DomainFiles returns the verification files of a domain that the actor's workspace uses.
func (s *Service) DomainFiles(ctx context.Context, actor account.Actor, d Domain) (Files, error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	if d.ID != DefaultDomain && d.Workspace != actor.Workspace {
		return nil, fault.Missing("domain")
	}
	return s.store.DomainFiles(ctx, d.ID)
}

// saveFiles stores the files that DomainFields.apply has checked, if any were sent.
func (s *Service) saveFiles(ctx context.Context, d Domain, files *Files) error {
	if files == nil {
		return nil
	}
	return s.store.SetDomainFiles(ctx, d, *files, s.now())
}
