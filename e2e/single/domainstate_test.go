package single

import (
	"net/http"
	"path"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/internet"
)

func checkDomain(t *testing.T, c harness.Client, host string) domainStatus {
	t.Helper()
	return harness.Decode[domainStatus](t, c.Call(t, http.MethodPost, "/domains/"+statusOf(t, c, host).ID+"/check", nil), http.StatusOK)
}

func TestBehindAProxyADomainIsCheckedOnlyWhenSomeoneAsks(t *testing.T) {
	t.Parallel()
	proxy, browser, _ := serveOwnCertificate(t)
	harness.Must(t, proxy.Start())
	dns := internet.StartDNS(t, "go.test A 127.0.0.1", "alias.brand.test CNAME go.test", "brand.test A 127.0.0.1", "brand.test AAAA ::1")
	p := harness.Prepare(t, "serve", "--dns-resolver", dns.Address, "--base-url", "https://go.test"+browser.Address[len("127.0.0.1"):])
	harness.Must(t, p.Start())
	for _, host := range []string{"alias.brand.test", "brand.test", "none.brand.test"} {
		p.Call(t, http.MethodPost, "/domains", harness.Object{"host": host}).Expect(t, http.StatusCreated)
		harness.Equal(t, host, statusOf(t, p.Client, host).states(), "unchecked proxy")
	}
	p.Answers(t, "/"+p.Create(t, harness.Object{"url": "https://example.com/"}).Slug, "302 https://example.com/")
	harness.Equal(t, "questions to DNS", dns.Questions.Load(), 0)

	harness.Equal(t, "a host with no record", checkDomain(t, p.Client, "none.brand.test").states(), "missing proxy")
	bought := checkDomain(t, p.Client, "brand.test")
	harness.Equal(t, "a wrong address", bought.DNS.Problem, "brand.test leads to 127.0.0.1, ::1, and this install is at 127.0.0.1.")
	harness.Equal(t, "the record of a name that can have no CNAME", bought.DNS.Records, []dnsRecord{{"A", "brand.test", "127.0.0.1"}})
	harness.Equal(t, "the only workspace", bought.Ownership, "unneeded")
	harness.Equal(t, "a private address", checkDomain(t, p.Client, "alias.brand.test").Certificate.Problem,
		"The certificate at "+browser.Address+" was not looked at: the address is not public, and --outbound-allow does not name it.")

	harness.Must(t, p.Stop())
	p.Args, p.Env = append(p.Args, "--outbound-allow", "127.0.0.1"), append(p.Env, "SSL_CERT_FILE="+proxy.Args[4])
	harness.Must(t, p.Start())
	harness.Equal(t, "the proxy's own host", checkDomain(t, p.Client, "go.test").states(), "ok valid")
	harness.Equal(t, "a host that it has no certificate for", checkDomain(t, p.Client, "alias.brand.test").states(), "ok failing")
}

func TestWhoeverProvesADomainGetsItFromTheWorkspaceThatRegisteredItFirst(t *testing.T) {
	t.Parallel()
	const host = "go.brand.test"
	dns, named := internet.StartDNS(t), harness.Object{"host": host}
	p := harness.Serve(t, "--dns-resolver", dns.Address)
	first := p.NewWorkspace(t, "First")
	first.Call(t, http.MethodPost, "/domains", named).Expect(t, http.StatusCreated)
	theirs := first.Create(t, harness.Object{"url": "https://example.org/first", "domain": host, "slug": "sale"})
	leads := func(want string) {
		t.Helper()
		harness.Eventually(t, time.Minute, "the link", want, func() string { return p.Visit(t, "/sale", "Host", host).Answer() })
	}
	leads("302 https://example.org/first")
	claim := func(c harness.Client) harness.Reply { return c.Call(t, http.MethodPost, "/domains/claim", named) }

	proof, firstProof := harness.Get[dnsRecord](t, p.Client, "/domains/proof?host=GO.brand.test"), statusOf(t, first, host).Proof
	refusal(t, claim(p.Client), 409, "domain_unproven", proof.Value)
	dns.Add(t, proof.String())
	harness.Equal(t, "another workspace's record", checkDomain(t, first, host).Ownership, "unproven")
	dns.Add(t, firstProof.String())
	harness.Equal(t, "its own", checkDomain(t, first, host).Ownership, "proven")
	refusal(t, claim(p.Client), 409, "domain_proven", host)

	dns.Remove(proof.Name)
	dns.Add(t, proof.String())
	for range 2 {
		harness.Equal(t, "the claim", harness.Decode[domainStatus](t, claim(p.Client), http.StatusOK).Ownership, "proven")
	}
	leads("404")
	p.Create(t, harness.Object{"url": "https://example.org/owner", "domain": host, "slug": "sale"})
	leads("302 https://example.org/owner")
	refusal(t, claim(first), 409, "domain_proven", host)

	// The first workspace keeps its link, and can move it.
	lost := statusOf(t, first, host)
	harness.Equal(t, "what is left", [2]string{path.Ext(lost.Host), lost.Ownership}, [2]string{".invalid", "lost"})
	first.Call(t, http.MethodPatch, "/links/"+theirs.ID, harness.Object{"domain": statusOf(t, first, "127.0.0.1").Host}).Expect(t, http.StatusOK)
	first.Call(t, http.MethodDelete, "/domains/"+lost.ID, nil).Expect(t, http.StatusNoContent)

	harness.Must(t, p.Stop())
	p.Args = []string{"serve"}
	harness.Must(t, p.Start())
	refusal(t, claim(first), 409, "dns_failed", proof.Name)
	broken := checkDomain(t, p.Client, host)
	harness.Equal(t, "while the resolver is down", [2]string{broken.DNS.State, broken.Ownership}, [2]string{"failed", "proven"})
}
