package assistant

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// defaultRows keeps an answer small enough for an assistant to read whole.
const defaultRows = 20

func addTools(server *mcp.Server, api http.Handler) {
	reading := func(name, title, description string) *mcp.Tool {
		return &mcp.Tool{Name: name, Title: title, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}}
	}

	addTool[newLink](server, api, &mcp.Tool{
		Name: "create_link", Title: "Make a short link",
		Description: "Makes a short link and returns it, with its short_url. The same arguments return the same link, so a repeat is safe. " +
			"A read-only key is refused.",
		Annotations: &mcp.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
	})
	addTool[linkSearch](server, api, reading("find_links", "Find links",
		"Lists links, each with its destination, short_url, tags and clicks over its whole life. With no arguments it gives the newest."))
	addTool[view](server, api, reading("get_totals", "Count clicks and revenue",
		"Gives the clicks, visitors, bots, conversions and revenue of a period, for all links or those that the filters keep. "+
			"With compare, compared holds the same for the other period. "+dimensions()))
	addTool[series](server, api, reading("get_timeseries", "Count clicks over time",
		"Gives clicks, visitors, conversions and revenue for each hour, day, week or month of a period. Filters are as in get_totals."))
	addTool[ranking](server, api, reading("get_breakdown", "Rank links, places or sources",
		"Ranks the values of one dimension, such as the top links, countries or sources. A row's value can be used as a filter. "+dimensions()))
	addTool[change](server, api, reading("explain_change", "Explain a rise or a fall",
		"Finds up to three segments that account for the change from the period before, or from that of compare. Each item has its filters, "+
			"its change and its share of the whole change. No items means that chance explains it, or that all segments moved alike."))
}

func dimensions() string {
	var names []string
	for _, d := range stats.Filterable() {
		names = append(names, string(d))
	}
	return "The dimensions are " + strings.Join(names, ", ") + "."
}

type newLink struct {
	URL       string   `json:"url" jsonschema:"The destination, with any UTM values."`
	Slug      string   `json:"slug,omitempty" jsonschema:"The part after the slash. Leave it out for a generated code."`
	Domain    string   `json:"domain,omitempty" jsonschema:"One of the workspace's hosts. Leave it out for the default."`
	Title     string   `json:"title,omitempty" jsonschema:"A name for the team to see."`
	Tags      []string `json:"tags,omitempty" jsonschema:"Such as a campaign's name. Statistics can be filtered by tag."`
	ExpiresAt string   `json:"expires_at,omitempty" jsonschema:"When the link stops working, in RFC 3339."`
}

func (n newLink) request() request { return request{method: http.MethodPost, route: "/links", body: n} }

type linkSearch struct {
	Search string   `json:"search,omitempty" jsonschema:"Words that the slug, title, tags or destination must all contain."`
	Tags   []string `json:"tags,omitempty" jsonschema:"Keeps the links that carry all of these."`
	Status string   `json:"status,omitempty" jsonschema:"active (the default), archived or deleted."`
	Sort   string   `json:"sort,omitempty" jsonschema:"newest (the default), oldest, most_clicked or least_clicked."`
	Limit  int      `json:"limit,omitempty" jsonschema:"How many links, from 1 to 1000. The default is 20."`
	Cursor string   `json:"cursor,omitempty" jsonschema:"The next_cursor of the answer before, for the next page."`
}

func (s linkSearch) request() request {
	return get("/links", url.Values{"tag": s.Tags}, map[string]string{"search": s.Search, "status": s.Status, "sort": s.Sort, "limit": rows(s.Limit), "cursor": s.Cursor})
}

// view selects clicks.
type view struct {
	From    string              `json:"from,omitempty" jsonschema:"The first day, as 2025-03-01, or an instant in RFC 3339. The default is 30 days before to."`
	To      string              `json:"to,omitempty" jsonschema:"The last day, which is included. The default is today."`
	Zone    string              `json:"tz,omitempty" jsonschema:"The IANA time zone of the days. The default is UTC."`
	Link    string              `json:"link,omitempty" jsonschema:"One link, best by its short URL, or else by its id or slug. Leave it out for all links."`
	Filters map[string][]string `json:"filters,omitempty" jsonschema:"For each dimension, the values to keep, such as {\"country\": [\"DE\", \"FR\"], \"tag\": [\"spring\"]}. A name that ends in .not leaves its values out."`
	Traffic string              `json:"traffic,omitempty" jsonschema:"human (the default), bot or all."`
	Compare string              `json:"compare,omitempty" jsonschema:"previous for the period before, weekday for the same weekdays before, or year for a year earlier."`
}

func (v view) request() request { return v.ask("summary", nil) }

func (v view) ask(route string, more map[string]string) request {
	query := url.Values{}
	for name, values := range v.Filters {
		if !slices.Contains(stats.Filterable(), clickstore.Dimension(strings.TrimSuffix(name, ".not"))) {
			return request{refusal: fmt.Errorf("%.60q is not a dimension. %s", name, dimensions())}
		} else if len(values) == 0 {
			return request{refusal: fmt.Errorf("the filter on %s has no values: give some, or leave it out", name)}
		}
		query[name] = values
	}
	common := map[string]string{"from": v.From, "to": v.To, "tz": v.Zone, "link": v.Link, "traffic": v.Traffic, "compare": v.Compare}
	return get("/stats/"+route, query, common, more)
}

type series struct {
	view
	Interval string `json:"interval,omitempty" jsonschema:"hour, day (the default), week or month."`
}

func (s series) request() request {
	return s.ask("timeseries", map[string]string{"interval": s.Interval})
}

type ranking struct {
	view
	By    string `json:"by" jsonschema:"The dimension, such as link, country, source or utm_campaign."`
	Sort  string `json:"sort,omitempty" jsonschema:"clicks (the default), visitors, conversions or revenue."`
	Limit int    `json:"limit,omitempty" jsonschema:"How many rows. The default is 20, so the rows may not add up to the total."`
}

func (r ranking) request() request {
	return r.ask("breakdown", map[string]string{"by": r.By, "sort": r.Sort, "limit": rows(r.Limit)})
}

type change struct {
	view
	Metric string `json:"metric,omitempty" jsonschema:"clicks (the default), conversions or revenue."`
}

func (c change) request() request { return c.ask("explain", map[string]string{"metric": c.Metric}) }

func rows(limit int) string { return strconv.Itoa(cmp.Or(limit, defaultRows)) }

// get adds the settings that were given to a query.
func get(route string, query url.Values, settings ...map[string]string) request {
	for _, some := range settings {
		for name, value := range some {
			if value != "" {
				query.Add(name, value)
			}
		}
	}
	return request{method: http.MethodGet, route: route, query: query}
}
