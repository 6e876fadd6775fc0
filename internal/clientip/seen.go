package clientip

// Seen is how a request reached the redirector, which tells `hoptrail doctor` what a proxy did to it.
type Seen struct {
	Host string `json:"host"`
	// TLS says that Hoptrail's own port took the request over HTTPS.
	TLS bool `json:"tls"`
	// Forwarded says that there was an X-Forwarded-For header, and Proto is X-Forwarded-Proto.
	Forwarded bool   `json:"forwarded"`
	Proto     string `json:"proto"`
	// Undeclared is the address that passed the request on for another, and is not a trusted proxy.
	Undeclared string `json:"undeclared,omitempty"`
}
