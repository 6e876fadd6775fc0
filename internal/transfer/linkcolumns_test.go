package transfer_test

import (
	"testing"

	"github.com/hoptrail/hoptrail/internal/link"
)

func TestATeamsOwnColumnsStopNoRowAndAreNotDroppedInSilence(t *testing.T) {
	in := newInstall(t)
	const file = "url,Preview,Metadata,Created by\n" +
		"example.com/a,https://example.com/a.png,,\n" +
		"example.com/b,,,Ana\n" +
		"example.com/c,,,ana\n" +
		"example.com/d,,spring mailing,\n" +
		"example.com/e,,{broken,\n"
	o := in.importLinks(file, counts{Created: 4, Failed: 1})
	in.equal("codes", o.codes(), []string{"cell_left_out", "unknown_creator", "", "cell_left_out", "invalid_metadata"})
	in.contains(o.Rows[0].Note, `"Preview"`)
	in.contains(o.Rows[1].Note, `"Ana"`)
	in.importLinks(file, counts{Unchanged: 4, Failed: 1})
}

func TestAliasesAreSeparatedAsTagsAreAndGoToARowsFirstLink(t *testing.T) {
	in := newInstall(t)
	in.importLinks("url,slug,custom_url,aliases\nexample.com/a,first,hop.test/second,one;two\nexample.com/b,third,,海报、传单\n", counts{Created: 3})
	var got []link.Aliases
	for _, l := range in.stored() {
		got = append(got, l.Aliases)
	}
	in.equal("aliases", got, []link.Aliases{{"one", "two"}, nil, {"海报", "传单"}})
}
