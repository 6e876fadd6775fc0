// Package domainstate serves the routes that say whether a domain works, and whose it is.
package domainstate

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/domains"
)

// DNSRecord is a record to add.
type DNSRecord struct {
	Type  string `json:"type" enum:"A,AAAA,CNAME,TXT"`
	Name  string `json:"name"`
	Value string `json:"value" doc:"Empty where it is the server's public address, which Hoptrail does not know."`
}

// DomainDNS is what DNS last said of a host.
type DomainDNS struct {
	State     string      `json:"state" enum:"unchecked,ok,missing,elsewhere,failed" doc:"A registered domain is ok if it leads where the default domain does. The default domain and the dashboard's are ok once they have an address."`
	Addresses []string    `json:"addresses" nullable:"false"`
	Problem   *string     `json:"problem"`
	CheckedAt *time.Time  `json:"checked_at"`
	Records   []DNSRecord `json:"records" nullable:"false" doc:"The records that lead the host here."`
}

// DomainCertificate is how a host's certificate stands.
type DomainCertificate struct {
	State       string     `json:"state" enum:"none,proxy,pending,valid,expired,failing"`
	Issuer      *string    `json:"issuer"`
	ExpiresAt   *time.Time `json:"expires_at"`
	NextOrderAt *time.Time `json:"next_order_at" doc:"When Hoptrail renews the certificate, or tries again."`
	Problem     *string    `json:"problem" doc:"A valid certificate has one while its renewal fails."`
}

// DomainStatus is how one host stands.
type DomainStatus struct {
	ID          *string           `json:"id" doc:"The domain's id. It is null for the dashboard's host, which only the admin sees."`
	Host        string            `json:"host"`
	DNS         DomainDNS         `json:"dns"`
	Certificate DomainCertificate `json:"certificate"`
	Ownership   string            `json:"ownership" enum:"unneeded,unproven,proven,lost"`
	Proof       *DNSRecord        `json:"proof,omitempty" doc:"The record that proves an unproven domain."`
}

// DomainClaim names a host that another workspace has registered.
type DomainClaim struct {
	Host string `json:"host" maxLength:"300" example:"go.example.com"`
}

type routes struct{ domains *domains.Service }

// Mount adds the routes.
func Mount(r *rest.Router, service *domains.Service) {
	op := func(method, path, id, summary string) huma.Operation {
		return huma.Operation{Method: method, Path: path, OperationID: id, Summary: summary, Tags: []string{"Domains"}}
	}
	h := routes{service}
	rest.Handle(r, rest.Viewer, op(http.MethodGet, "/domains/status", "list-domain-statuses", "See the last known DNS and certificate state of each domain"), h.list)
	rest.Handle(r, rest.Owner, op(http.MethodPost, "/domains/{id}/check", "check-domain", "Check a domain now"), h.check)
	rest.Handle(r, rest.Owner, op(http.MethodGet, "/domains/proof", "get-domain-proof", "Get the DNS record that proves a host to be the workspace's"), h.proof)
	rest.Handle(r, rest.Owner, op(http.MethodPost, "/domains/claim", "claim-domain", "Take a proven host from the workspace that registered it"), h.claim)
}

func (h routes) list(ctx context.Context, c rest.Caller, _ *struct{}) (*rest.Reply[rest.List[DomainStatus]], error) {
	statuses, err := h.domains.Statuses(ctx, c.Actor)
	var list rest.List[DomainStatus]
	for _, status := range statuses {
		list.Items = append(list.Items, show(status))
	}
	return &rest.Reply[rest.List[DomainStatus]]{Body: list}, err
}

func (h routes) check(ctx context.Context, c rest.Caller, in *struct {
	ID string `path:"id"`
}) (*rest.Reply[DomainStatus], error) {
	status, err := h.domains.CheckNow(ctx, c.Actor, rest.ParseID(in.ID))
	return &rest.Reply[DomainStatus]{Body: show(status)}, err
}

func (h routes) proof(ctx context.Context, c rest.Caller, in *struct {
	Host string `query:"host" required:"true" maxLength:"300" example:"go.example.com"`
}) (*rest.Reply[DNSRecord], error) {
	record, err := h.domains.Proof(ctx, c.Actor, in.Host)
	return &rest.Reply[DNSRecord]{Body: DNSRecord(record)}, err
}

func (h routes) claim(ctx context.Context, c rest.Caller, in *struct{ Body DomainClaim }) (*rest.Reply[DomainStatus], error) {
	status, err := h.domains.Claim(ctx, c.Actor, in.Body.Host)
	return &rest.Reply[DomainStatus]{Body: show(status)}, err
}

func show(s domains.Status) DomainStatus {
	shown := DomainStatus{
		Host: s.Host, Ownership: string(s.Ownership), Proof: (*DNSRecord)(s.Proof),
		DNS: DomainDNS{
			State: string(s.DNS.State), Problem: rest.OrNull(s.DNS.Problem), CheckedAt: rest.OrNull(s.CheckedAt), Addresses: []string{}, Records: []DNSRecord{},
		},
		Certificate: DomainCertificate{
			State: string(s.Certificate.State), Issuer: rest.OrNull(s.Certificate.Issuer), Problem: rest.OrNull(s.Certificate.Problem),
			ExpiresAt: rest.OrNull(s.Certificate.ExpiresAt), NextOrderAt: rest.OrNull(s.Certificate.NextOrderAt),
		},
	}
	if s.Domain != 0 {
		shown.ID = new(rest.ID(s.Domain))
	}
	for _, address := range s.DNS.Addresses {
		shown.DNS.Addresses = append(shown.DNS.Addresses, address.String())
	}
	for _, record := range s.Records {
		shown.DNS.Records = append(shown.DNS.Records, DNSRecord(record))
	}
	return shown
}
