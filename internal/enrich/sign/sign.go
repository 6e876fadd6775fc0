// Package sign names what was noticed about a click, and says what it adds up to. A stored click keeps its signs as one
// number, since its address and headers are gone by the time that anyone asks why it was judged as it was.
package sign

import (
	"math/bits"
	"strings"
)

// Set holds a bit for each sign.
type Set uint32

// The signs. They are stored, so a bit never changes its meaning. A new one goes at the end, with a row in the table.
const (
	// Head is a HEAD request.
	Head Set = 1 << iota
	// NoAddress is a private, loopback or missing address, which says nothing about who is behind it.
	NoAddress
	// SharedAddress is an address that many people use at once: a relay's, a company's web gateway's or a proxy's.
	SharedAddress
	// Confirmed is a visitor who pressed the button or gave the password on one of the redirector's pages.
	Confirmed
	// OwnNetwork is an address that the workspace has excluded.
	OwnNetwork

	MailFilter
	MetaNetwork
	ScrambledUTM
	SignedAgent
	Preloader

	Hosting
	OldBrowser
	NoFetchMode
	NoLanguage

	// Inspected is on every click whose request was searched for signs. It tells a clean click from one that was stored
	// before signs were kept.
	Inspected

	HeadThenGet
	Sweep
	Gateway
	Converted
	MarkedBot
	MarkedPerson
)

const (
	// Strong are the signs of which one makes a request a machine's.
	Strong = MailFilter | MetaNetwork | ScrambledUTM | SignedAgent | Preloader
	// Weak are the signs that people show too, so that it takes two.
	Weak = Hosting | OldBrowser | NoFetchMode | NoLanguage
	// Crowd are the signs under which one visitor may be many people.
	Crowd = NoAddress | SharedAddress

	// Behaviour are the signs that only several clicks together show. One of them makes a click a scanner's.
	Behaviour = HeadThenGet | Sweep | Gateway
	// Marked are the signs of a member's mark.
	Marked = MarkedBot | MarkedPerson
	// Later are the signs that a click gains after it is stored, from package verdict.
	Later = Behaviour | Converted | Marked
)

// Has reports whether s holds any of the signs.
func (s Set) Has(signs Set) bool { return s&signs != 0 }

// Count returns the number of signs in s.
func (s Set) Count() int { return bits.OnesCount32(uint32(s)) }

// String returns the names of the signs, parted by spaces, as an export has them.
func (s Set) String() string {
	var names []string
	for _, row := range table {
		if s.Has(row.sign) {
			names = append(names, row.name)
		}
	}
	return strings.Join(names, " ")
}

// Parse reads what String wrote, and leaves out the names that it does not know.
func Parse(names string) Set {
	var s Set
	for name := range strings.FieldsSeq(names) {
		for _, row := range table {
			if row.name == name {
				s |= row.sign
			}
		}
	}
	return s
}
