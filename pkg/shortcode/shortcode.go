// Package shortcode turns sequence numbers, or URLs, into the codes of short links. It is offered for import.
package shortcode

import (
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Strategy is a way of making codes.
type Strategy string

const (
	// Scrambled passes the number through a keyed permutation, so that one code tells nothing of its neighbours.
	Scrambled Strategy = "scrambled"
	// Sequence writes the number in the alphabet's base.
	Sequence Strategy = "sequence"
	// Hashids encodes the number with Hashids. It needs an alphabet of 16 characters or more.
	Hashids Strategy = "hashids"
	// MD5 derives six characters from the URL. It uses the first 32 characters of the alphabet.
	MD5 Strategy = "md5"
)

const (
	base36 = "abcdefghijklmnopqrstuvwxyz0123456789"
	base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	// readable keeps at most one of each set that print blurs: 0 o, 1 i l, 2 z, 5 s, 6 b, 9 g q, u v, and m against r and n.
	readable = "acdefhjkmnptuwxy23456789"
)

// Config chooses how codes look.
type Config struct {
	Strategy Strategy
	// Alphabet is "base62", "base36", "readable" or the characters themselves: letters, digits, '-', '_' and '~'.
	// "readable" is for print, and has no characters that look alike.
	Alphabet string
	// Length is that of the shortest code, from 3 to 12. Codes grow when a length is used up.
	Length int
	// Salt is the key of Scrambled and Hashids.
	Salt string
}

// Generator makes codes. It is safe for concurrent use.
type Generator struct {
	alphabet string
	length   int
	encode   func(int64) (string, error)
}

// New returns a generator, or an error that names the setting at fault.
func New(c Config) (*Generator, error) {
	alphabet, err := readAlphabet(c.Alphabet)
	if err != nil {
		return nil, err
	}
	if c.Length < 3 || c.Length > 12 {
		return nil, fmt.Errorf("the code length is %d; it must be from 3 to 12", c.Length)
	}
	g := &Generator{alphabet: alphabet, length: c.Length}
	switch c.Strategy {
	case Sequence:
		g.encode = func(n int64) (string, error) { return g.digits(uint64(n), g.length), nil }
	case Scrambled:
		g.encode, err = g.scrambler(c.Salt)
	case Hashids:
		g.encode, err = g.hashids(c.Salt)
	case MD5:
		if len(alphabet) < 32 {
			err = fmt.Errorf("the alphabet has %d characters and needs 32", len(alphabet))
		}
	default:
		return nil, fmt.Errorf("the code strategy %q is not scrambled, sequence, hashids or md5", c.Strategy)
	}
	if err != nil {
		return nil, fmt.Errorf("the code strategy %s: %w", c.Strategy, err)
	}
	return g, nil
}

func readAlphabet(alphabet string) (string, error) {
	switch alphabet {
	case "base62":
		return base62, nil
	case "base36":
		return base36, nil
	case "readable":
		return readable, nil
	}
	for i, r := range alphabet {
		if !strings.ContainsRune(base62+"-_~", r) {
			return "", fmt.Errorf("the code alphabet has %q; it may have letters, digits, '-', '_' and '~'", r)
		}
		if strings.ContainsRune(alphabet[:i], r) {
			return "", fmt.Errorf("the code alphabet has %q twice", r)
		}
	}
	if len(alphabet) < 2 {
		return "", fmt.Errorf("the code alphabet %q needs at least 2 characters", alphabet)
	}
	return alphabet, nil
}

// Numbered reports whether codes come from Encode. Otherwise they come from ForURL.
func (g *Generator) Numbered() bool { return g.encode != nil }

// Encode returns the code of a number that is not negative. No two numbers share a code.
func (g *Generator) Encode(n int64) (string, error) {
	if !g.Numbered() || n < 0 {
		return "", fmt.Errorf("this strategy has no code for the number %d", n)
	}
	return g.encode(n)
}

// ForURL returns the four MD5 codes of a URL, best first. When all are taken, ask for the next round; the first is 0.
// It returns nil for a Numbered strategy.
func (g *Generator) ForURL(url string, round int) []string {
	if g.Numbered() {
		return nil
	}
	if round > 0 {
		// No URL holds a line break, so this input is no other URL's.
		url += "\n" + strconv.Itoa(round)
	}
	sum := md5.Sum([]byte(url))
	var codes []string
	for part := range slices.Chunk(sum[:], 4) {
		bits := binary.BigEndian.Uint32(part)
		var code [6]byte
		for i := range code {
			code[i] = g.alphabet[bits>>(5*i)&31]
		}
		codes = append(codes, string(code[:]))
	}
	return codes
}

// digits writes n in the alphabet's base, padded to a width with its first character.
func (g *Generator) digits(n uint64, width int) string {
	base := uint64(len(g.alphabet))
	var code []byte
	for ; n > 0 || len(code) < width; n /= base {
		code = append(code, g.alphabet[n%base])
	}
	slices.Reverse(code)
	return string(code)
}
