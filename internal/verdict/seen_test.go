package verdict

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func TestTheJudgesOwnRevisionsAreNotReadAgainButANewClickIs(t *testing.T) {
	in := newInstall(t)
	day := clickstore.Day{Workspace: 1, Number: clickstore.DayNumber(morning)}
	in.add(opening(8, time.Second/2))
	in.run()
	merged, err := in.clicks.Slices(t.Context(), day)
	must(t, err)
	equal(t, "slices", len(merged), 1)

	// This is the slice in an engine that keeps the old row of each click beside the revised one.
	doubled := clickstore.Slice{Start: merged[0].Start, Rows: 16, Digest: 2 * merged[0].Digest}
	late := clickstore.SliceOf(&clickstore.Click{Time: morning, ID: 7})
	known := in.judge.looks[day].seen
	for _, slice := range []clickstore.Slice{doubled, doubled, merged[0]} {
		equal(t, "spans with no new click", len(changedSpans([]clickstore.Slice{slice}, known)), 0)
		equal(t, "spans with a late click", len(changedSpans([]clickstore.Slice{slice.Plus(late)}, known)), 1)
		known = known.after([]clickstore.Slice{slice}, nil)
	}
}
