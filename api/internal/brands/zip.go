package brands

import (
	"archive/zip"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/qrcode"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

type zipInput struct {
	Drawing
	IDs    []string `query:"ids" maxItems:"1000" doc:"Links' ids, with commas between them. Without any, the filters choose among the active links."`
	Tags   []string `query:"tag,explode" maxItems:"50"`
	Folder string   `query:"folder" doc:"A folder's id."`
	Search string   `query:"search"`
}

func (h Routes) mountZIP(r *rest.Router) {
	op := rest.Route(tag, "GET /exports/qr", http.StatusOK, "exportQRCodes", "Get the QR codes of up to 5,000 links in a ZIP")
	op.Description = "Beside the codes, links.csv says which file is which link, for a mail merge."
	rest.Handle(r, rest.Viewer, answering(op, "application/zip"), func(ctx context.Context, c rest.Caller, in *zipInput) (*huma.StreamResponse, error) {
		job, err := h.prepare(ctx, c, in)
		return r.Stream(func(w http.ResponseWriter) error {
			w.Header().Set("Content-Type", "application/zip")
			w.Header().Set("Content-Disposition", `attachment; filename="qr-codes.zip"`)
			return job.write(ctx, zip.NewWriter(w))
		}), err
	})
}

// printJob is the codes of one ZIP.
type printJob struct {
	Drawing
	printer   *qrcode.Printer
	links     []link.Link
	directory *link.Directory
}

func (h Routes) prepare(ctx context.Context, c rest.Caller, in *zipInput) (job printJob, err error) {
	var ids []int64
	for _, id := range in.IDs {
		ids = append(ids, rest.ParseID(id))
	}
	list := link.Listing{Tags: in.Tags, Search: in.Search}
	if in.Folder != "" {
		list.Folder = new(rest.ParseID(in.Folder))
	}
	job.Drawing = in.Drawing
	if job.links, err = h.Brands.Printable(ctx, c.Actor, ids, list); err != nil {
		return job, err
	}
	if job.printer, _, err = in.Printer(ctx, c, h.Brands); err != nil {
		return job, err
	}
	if job.directory, err = h.Links.Directory(ctx); err != nil {
		return job, err
	}
	// If any code must be refused then the longest must, and that can be said only before the download begins.
	longest := ""
	for i := range job.links {
		if address := job.directory.ShortURL(job.links[i].Address()); len(address) > len(longest) {
			longest = address
		}
	}
	_, err = job.Draw(job.printer, longest)
	return job, err
}

func (job printJob) write(ctx context.Context, archive *zip.Writer) error {
	now, taken := time.Now(), map[string]bool{}
	rows := make([][]any, len(job.links))
	for i := range job.links {
		l := &job.links[i]
		name, address := fileName(l, taken)+"."+job.Format, job.directory.ShortURL(l.Address())
		rows[i] = []any{name, address, l.Title, l.ExternalID}
		code, err := job.Draw(job.printer, address)
		if err != nil {
			return err
		}
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: now})
		if err != nil {
			return err
		}
		if _, err := file.Write(code.Body); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	file, err := archive.CreateHeader(&zip.FileHeader{Name: "links.csv", Method: zip.Deflate, Modified: now})
	if err != nil {
		return err
	}
	table, err := sheet.NewWriter(file, sheet.CSV, []string{"file", "short_url", "title", "external_id"})
	if err != nil {
		return err
	}
	defer table.Close()
	for _, row := range rows {
		if err := table.Write(row...); err != nil {
			return err
		}
	}
	if err := table.Finish(); err != nil {
		return err
	}
	return archive.Close()
}

// maxName is in characters, and keeps a name within the 255 bytes that file systems allow.
const maxName = 50

var (
	unsafeInName = regexp.MustCompile(`[^\p{L}\p{M}\p{N}_]+`)
	// deviceName matches what Windows keeps for its devices.
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)
)

// fileName returns a link's slug as a name that every system can unpack, also one that ignores letter case.
func fileName(l *link.Link, taken map[string]bool) string {
	name := fmt.Sprintf("%.*s", maxName, strings.Trim(unsafeInName.ReplaceAllString(l.Slug, "-"), "-"))
	if name == "" || deviceName.MatchString(name) || taken[link.Fold(name)] {
		// No other name has a tilde.
		name = fmt.Sprintf("%s~%d", name, l.ID)
	}
	taken[link.Fold(name)] = true
	return name
}
