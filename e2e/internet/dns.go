// Package internet stands on loopback for what HTTPS needs of the outside: DNS, and Pebble, the certificate authority
// that Let's Encrypt makes for tests.
package internet

import (
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/miekg/dns"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// DNS is a resolver that knows only the records that it is given.
type DNS struct {
	Address string
	// Questions counts what it has been asked.
	Questions atomic.Int64

	mu      sync.Mutex
	records []dns.RR
}

// StartDNS serves records such as "go.test A 127.0.0.1" until the test ends.
func StartDNS(t testing.TB, records ...string) *DNS {
	t.Helper()
	address, err := harness.FreeAddress()
	harness.Must(t, err)
	d := &DNS{Address: address}
	d.Add(t, records...)
	stream, err := net.Listen("tcp", address)
	harness.Must(t, err)
	packets, err := net.ListenPacket("udp", address)
	harness.Must(t, err)
	t.Cleanup(func() { _, _ = stream.Close(), packets.Close() })
	go dns.ActivateAndServe(stream, nil, d)  //nolint:errcheck // It ends with its socket.
	go dns.ActivateAndServe(nil, packets, d) //nolint:errcheck // So does this.
	return d
}

// Add adds records.
func (d *DNS) Add(t testing.TB, records ...string) {
	t.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, text := range records {
		record, err := dns.NewRR(text)
		harness.Must(t, err)
		d.records = append(d.records, record)
	}
}

// Remove removes every record of a name.
func (d *DNS) Remove(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.records = slices.DeleteFunc(d.records, func(r dns.RR) bool { return r.Header().Name == name+"." })
}

// ServeDNS implements dns.Handler.
func (d *DNS) ServeDNS(w dns.ResponseWriter, query *dns.Msg) {
	d.Questions.Add(1)
	reply := new(dns.Msg).SetRcode(query, dns.RcodeNameError)
	reply.RecursionAvailable = true
	d.mu.Lock()
	d.answer(reply, query.Question[0].Name, query.Question[0].Qtype)
	d.mu.Unlock()
	_ = w.WriteMsg(reply) // The client has gone.
}

func (d *DNS) answer(reply *dns.Msg, name string, kind uint16) {
	for _, record := range d.records {
		if record.Header().Name != name {
			continue
		}
		reply.Rcode = dns.RcodeSuccess
		if alias, ok := record.(*dns.CNAME); ok {
			reply.Answer = append(reply.Answer, record)
			d.answer(reply, alias.Target, kind)
		} else if record.Header().Rrtype == kind {
			reply.Answer = append(reply.Answer, record)
		}
	}
}
