package sqlstore

import (
	"net/netip"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hoptrail/hoptrail/internal/certs"
	"github.com/hoptrail/hoptrail/internal/dnscheck"
	"github.com/hoptrail/hoptrail/internal/domains"
)

func TestAFailedRenewalKeepsTheCertificateUntilItsHostIsForgotten(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		ctx, day := t.Context(), func(n int) time.Time { return time.Date(2030, 1, n, 0, 0, 0, 0, time.UTC) }
		do := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		expect := func(want any) func(got any, err error) {
			return func(got any, err error) {
				t.Helper()
				do(err)
				if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateComparable(netip.Addr{})); diff != "" {
					t.Fatal(diff)
				}
			}
		}
		stored := certs.Stored{Host: "go.example", Directory: "https://authority.example", Issuer: "测试", RenewAt: day(5), ExpiresAt: day(9), TriedAt: day(1)}
		do(s.SaveCertificate(ctx, stored, certs.Pair{Chain: []byte("old"), Key: []byte("old key")}))
		do(s.SaveCertificate(ctx, stored, certs.Pair{Chain: []byte("new"), Key: []byte("new key")}))
		stored.TriedAt, stored.RetryAt, stored.RestedAt, stored.Failures, stored.Problem, stored.Method = day(5), day(6), day(7), 2, "No.", "tls-alpn-01"
		do(s.SaveOrder(ctx, stored))
		check := domains.Check{
			Host: "go.example", CheckedAt: day(9), Since: day(2), AskedAt: day(3), ProvenFor: 7,
			DNS:    dnscheck.Result{State: dnscheck.Elsewhere, Addresses: []netip.Addr{netip.IPv6Loopback()}, Problem: "Elsewhere."},
			Served: certs.Status{State: certs.Expired, Issuer: "Proxy", ExpiresAt: day(4), Problem: "Expired."},
		}
		do(s.SaveDomainCheck(ctx, domains.Check{Host: "go.example"}))
		do(s.SaveDomainCheck(ctx, check))
		do(s.SetChallenge(ctx, "go.example", certs.Challenge{Token: "a", Answer: "a.1"}))
		do(s.SetChallenge(ctx, "go.example", certs.Challenge{Token: "b", Answer: "b.1"}))

		do(s.ForgetHosts(ctx, day(9)))
		expect([]certs.Stored{stored})(s.Certificates(ctx))
		expect([]certs.Pair{{Host: "go.example", Chain: []byte("new"), Key: []byte("new key"), Version: 2}})(s.CertificatePairs(ctx, 1))
		expect([]certs.Pair{})(s.CertificatePairs(ctx, 2))
		expect([]domains.Check{check})(s.DomainChecks(ctx))
		expect(certs.Challenge{Token: "b", Answer: "b.1"})(s.Challenge(ctx, "go.example"))

		do(s.ForgetHosts(ctx, day(10)))
		expect([]certs.Stored{})(s.Certificates(ctx))
		expect([]certs.Pair{})(s.CertificatePairs(ctx, 0))
		expect([]domains.Check{})(s.DomainChecks(ctx))
		expect(certs.Challenge{})(s.Challenge(ctx, "go.example"))
	})
}
