package conversions

import "github.com/hoptrail/hoptrail/internal/conversion/record"

// Payload returns a conversion as the API shows it, for a webhook.
func Payload(e record.Entry) any { return show(e) }
