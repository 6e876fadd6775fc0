package transfer

import (
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

func TestSpacesAfterTheSeparatorsOfAnExportMakeNoBots(t *testing.T) {
	row := clickRow{record: record{sheet.Row{Cells: []string{" v_00000000000000ff", " GB", " "}}, mapping{"visitor": 0, "country": 1, "bot": 2}}}
	var got clickstore.Click
	if row.restore(&got); got != (clickstore.Click{Visitor: 255, Country: "GB"}) {
		t.Errorf("the click is %+v", got)
	}
}
