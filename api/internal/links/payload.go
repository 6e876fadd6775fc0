package links

import "github.com/hoptrail/hoptrail/internal/link"

// Payload returns a link as the API shows it, for a webhook.
func Payload(d *link.Directory, l link.Link) any { return show(d, l) }
