package clickstore

// Dimension is a property of clicks to group and filter by. Its value is its name in the API.
type Dimension string

// The dimensions that are not plain text of the click. A link or domain is stored as its id, and a tag stands for the
// links that carry it now.
const (
	ByLink   Dimension = "link"
	ByTag    Dimension = "tag"
	ByDomain Dimension = "domain"
)

// Attribute is a dimension that is stored as text, in a column of the same name.
type Attribute struct {
	Name Dimension
	// Of points to the attribute's field in a click.
	Of func(*Click) *string
}

// Attributes is the one table from which SQL, filters, exports and backups learn the text dimensions.
var Attributes = []Attribute{
	{"destination", func(c *Click) *string { return &c.Destination }},
	{"rule", func(c *Click) *string { return &c.Rule }},
	{"variant", func(c *Click) *string { return &c.Variant }},
	{"trigger", func(c *Click) *string { return &c.Trigger }},
	{"country", func(c *Click) *string { return &c.Country }},
	{"region", func(c *Click) *string { return &c.Region }},
	{"city", func(c *Click) *string { return &c.City }},
	{"network", func(c *Click) *string { return &c.Network }},
	{"language", func(c *Click) *string { return &c.Language }},
	{"device", func(c *Click) *string { return &c.Device }},
	{"os", func(c *Click) *string { return &c.OS }},
	{"browser", func(c *Click) *string { return &c.Browser }},
	{"app", func(c *Click) *string { return &c.App }},
	{"referrer", func(c *Click) *string { return &c.Referrer }},
	{"channel", func(c *Click) *string { return &c.Channel }},
	{"utm_source", func(c *Click) *string { return &c.UTMSource }},
	{"utm_medium", func(c *Click) *string { return &c.UTMMedium }},
	{"utm_campaign", func(c *Click) *string { return &c.UTMCampaign }},
	{"utm_term", func(c *Click) *string { return &c.UTMTerm }},
	{"utm_content", func(c *Click) *string { return &c.UTMContent }},
	{"bot", func(c *Click) *string { return &c.Bot }},
	{"bot_reason", func(c *Click) *string { return &c.BotReason }},
}
