// Package statistics serves the routes under /stats, and the parameters with which other routes select clicks.
package statistics

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/stats"
)

const excludeSuffix = ".not"

// Params selects clicks. Embed it in a route's input, and pass the route's operation through WithFilters.
type Params struct {
	From    string `query:"from" doc:"A date, or an instant in RFC 3339. It is included. The default is 30 days before to." example:"2025-03-01"`
	To      string `query:"to" doc:"A date, which is included, or an instant, which is not. The default is today." example:"2025-03-31"`
	Zone    string `query:"tz" default:"UTC" doc:"The IANA time zone of dates and buckets." example:"Asia/Shanghai"`
	Traffic string `query:"traffic" default:"human" enum:"human,bot,all" doc:"Whose clicks to count. A summary always shows people and bots apart, and this traffic in selected."`

	rawQuery string
	declared []*huma.Param
}

// Resolve implements huma.Resolver. It keeps the query, since the filters are too many to be fields.
func (p *Params) Resolve(ctx huma.Context) []error {
	p.rawQuery, p.declared = ctx.URL().RawQuery, ctx.Operation().Parameters
	return nil
}

// Request returns the question that the parameters ask. A parameter that is no setting is taken as a filter, so that
// a misspelt one is refused and never answered with unfiltered numbers.
func (p *Params) Request(actor account.Actor) (stats.Request, error) {
	query, err := url.ParseQuery(p.rawQuery)
	if err != nil {
		return stats.Request{}, fault.BadField("query", "The query string cannot be read: %v.", err)
	}
	maps.DeleteFunc(query, func(name string, _ []string) bool { return p.isSetting(name) })
	return stats.Request{Actor: actor, From: p.From, To: p.To, Zone: p.Zone, Traffic: clickstore.Traffic(p.Traffic), Filters: FiltersOf(query)}, nil
}

// isSetting also accepts the settings of the other statistics routes, so that one query string serves them all.
func (p *Params) isSetting(name string) bool {
	switch name {
	case "workspace", "report_token", "interval", "by", "limit", "sort", "search", "cursor", "format", "compare", "compare_from", "compare_to", "versus", "rank", "omit":
		return true
	}
	isFilter := slices.Contains(stats.Filterable(), clickstore.Dimension(strings.TrimSuffix(name, excludeSuffix)))
	return !isFilter && slices.ContainsFunc(p.declared, func(param *huma.Param) bool { return param.Name == name })
}

// FiltersOf reads filters by their names in a query string, such as country or device.not.
func FiltersOf(query url.Values) []clickstore.Filter {
	var filters []clickstore.Filter
	for _, name := range slices.Sorted(maps.Keys(query)) {
		dimension, exclude := strings.CutSuffix(name, excludeSuffix)
		filters = append(filters, clickstore.Filter{Dimension: clickstore.Dimension(dimension), Values: query[name], Exclude: exclude})
	}
	return filters
}

// FilterParams is the inverse of FiltersOf.
func FilterParams(filters []clickstore.Filter) url.Values {
	params := url.Values{}
	for _, f := range filters {
		name := string(f.Dimension)
		if f.Exclude {
			name += excludeSuffix
		}
		params[name] = append(params[name], f.Values...)
	}
	return params
}

// WithFilters documents the two filters of each dimension as parameters of an operation.
func WithFilters(op huma.Operation) huma.Operation {
	add := func(name, description string) {
		op.Parameters = append(op.Parameters, &huma.Param{
			Name: name, In: "query", Description: description, Explode: new(true),
			Schema: &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString}, MaxItems: new(stats.MaxFilterValues)},
		})
	}
	for _, d := range stats.Dimensions() {
		add(string(d), "Keeps the clicks with any of these values. An empty value stands for unknown.")
		add(string(d)+excludeSuffix, "Leaves out the clicks with any of these values.")
	}
	add(string(stats.ByFolder), "Keeps the clicks of the links that are in any of these folders now, by id. An empty value stands for no folder.")
	add(string(stats.ByFolder)+excludeSuffix, "Leaves out the clicks of the links in any of these folders.")
	add(string(clickstore.ByEvent), "Keeps the conversions and refunds with any of these names, and leaves clicks alone.")
	add(string(clickstore.ByEvent)+excludeSuffix, "Leaves out the conversions and refunds with any of these names.")
	return op
}

// ComparedParams are Params for a route that can give a second set of numbers.
type ComparedParams struct {
	Params
	Compare     string   `query:"compare" enum:"previous,year,weekday,range" doc:"Adds the numbers of the period before, of the year before, of the same weekdays before, or of a range. Whole months are compared with whole months. A running period is compared with as much as has passed."`
	CompareFrom string   `query:"compare_from" doc:"The start of any range to compare with, written like from. The range is counted whole. It implies compare=range."`
	CompareTo   string   `query:"compare_to" doc:"The end of that range, written like to."`
	Versus      []string `query:"versus,explode" maxItems:"200" doc:"Adds the numbers of a second segment. Each value is a filter, such as channel=email or device.not=desktop, and replaces the main filters on its dimension."`
}

// Request returns the question that the parameters ask.
func (p *ComparedParams) Request(actor account.Actor) (stats.Request, error) {
	req, err := p.Params.Request(actor)
	versus := url.Values{}
	for _, filter := range p.Versus {
		name, value, found := strings.Cut(filter, "=")
		if !found {
			return req, fault.BadField("versus", "versus takes a filter such as channel=email, not %.60q.", filter)
		}
		versus.Add(name, value)
	}
	req.Compare, req.Versus = stats.Baseline(p.Compare), FiltersOf(versus)
	req.CompareFrom, req.CompareTo = p.CompareFrom, p.CompareTo
	return req, err
}
