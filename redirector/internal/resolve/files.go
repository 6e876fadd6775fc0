package resolve

import (
	"context"
	"fmt"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/table"
)

const fileCacheBytes = 4 << 20

// knownFiles are a domain's files, as they were read in one edition of the domains.
type knownFiles struct {
	files   link.Files
	edition int64
}

func weighFiles(_ table.Key, known any) uint32 {
	const overhead = 200
	size := overhead
	for _, content := range known.(knownFiles).files {
		size += overhead + len(content)
	}
	return uint32(size)
}

// Files returns a domain's verification files. While the store is down, it returns the last that it has read.
func (r *Resolver) Files(domain int64) (link.Files, error) {
	key, edition := table.Key{Domain: domain}, r.edition.Load()
	value, cached := r.files.GetIfPresent(key)
	known, _ := value.(knownFiles)
	if cached && known.edition == edition {
		return known.files, nil
	}
	value, err, _ := r.flights.Do(fmt.Sprintf("files %d %d", edition, domain), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), Patience)
		defer cancel()
		files, err := read(ctx, r, link.Address{Domain: domain}, func(ctx context.Context, a link.Address) (link.Files, error) {
			return r.config.Store.DomainFiles(ctx, a.Domain)
		})
		if err == nil {
			r.files.Set(key, knownFiles{files, edition})
		}
		return files, err
	})
	if err != nil && cached {
		return known.files, nil
	}
	return value.(link.Files), err
}
