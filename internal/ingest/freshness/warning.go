package freshness

import (
	"cmp"
	"slices"
	"time"
)

// Warning is something about the set-up that an admin should put right.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Have and Want are the figures in the message, if it has any.
	Have int `json:"have"`
	Want int `json:"want"`
	// Address is the one in the message, if it has one.
	Address string `json:"address,omitempty"`
}

// warnings returns, for each code, the warning of the running stage that reported last.
func warnings(reports []Report, now time.Time) (found []Warning) {
	latestFirst := func(a, b Report) int { return b.ReportedAt.Compare(a.ReportedAt) }
	for _, r := range slices.SortedFunc(slices.Values(current(reports, now)), latestFirst) {
		if !r.Stopped && now.Sub(r.ReportedAt) <= collectorListed {
			found = append(found, r.Warnings...)
		}
	}
	slices.SortStableFunc(found, func(a, b Warning) int { return cmp.Compare(a.Code, b.Code) })
	return slices.CompactFunc(found, func(a, b Warning) bool { return a.Code == b.Code })
}
