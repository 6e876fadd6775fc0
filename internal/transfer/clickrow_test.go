package transfer

import (
	"testing"

	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

func TestSpacesAfterTheSeparatorsOfAnExportMakeNoBots(t *testing.T) {
	row := clickRow{record: record{sheet.Row{Cells: []string{" v_00000000000000ff", " GB", " "}}, mapping{"visitor": 0, "country": 1, "bot": 2}}}
	var got stats.Click
	if row.restore(&got); got != (stats.Click{Visitor: 255, Country: "GB"}) {
		t.Errorf("the click is %+v", got)
	}
}
