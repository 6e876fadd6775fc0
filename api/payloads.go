package api

import (
	"github.com/hoptrail/hoptrail/api/internal/conversions"
	"github.com/hoptrail/hoptrail/api/internal/links"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/webhook"
)

// Payloads gives webhooks the API's own shapes, so that a field which is added to one is also in the other.
func Payloads(service *link.Service) webhook.Payloads {
	return webhook.Payloads{Directory: service.Directory, Link: links.Payload, Conversion: conversions.Payload}
}
