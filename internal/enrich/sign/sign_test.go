package sign

import "testing"

// Stored clicks hold the bits, and exports the names.
func TestASignKeepsItsBitAndItsName(t *testing.T) {
	const want = "head no_address shared_address confirmed own_network mail_filter meta_network scrambled_utm signed_agent preloader " +
		"hosting old_browser no_fetch_mode no_language"
	if got := Set(1<<14 - 1).String(); got != want {
		t.Errorf("the first signs are %q", got)
	}
	for i, row := range table {
		if row.sign != 1<<i || Parse("of_a_later_release "+row.name) != row.sign {
			t.Errorf("row %d, %s, has the bit %b", i, row.name, row.sign)
		}
	}
}
