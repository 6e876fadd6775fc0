package shortcode

import (
	"fmt"
	"slices"
	"strings"
)

// hashidsSeparators stand between the numbers of a Hashids list. A code holds one number, but the format still keeps
// them out of its digits.
const hashidsSeparators = "cfhistuCFHISTU"

// hashids returns the encoder of single numbers in the Hashids format.
func (g *Generator) hashids(key string) (func(int64) (string, error), error) {
	if len(g.alphabet) < 16 {
		return nil, fmt.Errorf("the alphabet has %d characters and needs 16", len(g.alphabet))
	}
	salt := []rune(key)
	digits, guards := splitForHashids(g.alphabet, salt)
	return func(n int64) (string, error) {
		seed := int(n % 100)
		first := digits[seed%len(digits)]
		mixed := shuffled(digits, slices.Concat([]rune{first}, salt, digits)[:len(digits)])
		code := []rune(string(first) + (&Generator{alphabet: string(mixed)}).digits(uint64(n), 1))
		// A short code gets a guard on each side, and then filler around those.
		if len(code) < g.length {
			code = slices.Insert(code, 0, guards[(seed+int(code[0]))%len(guards)])
		}
		if len(code) < g.length {
			code = append(code, guards[(seed+int(code[2]))%len(guards)])
		}
		for half := len(mixed) / 2; len(code) < g.length; {
			mixed = shuffled(mixed, mixed)
			code = slices.Concat(mixed[half:], code, mixed[:half])
			if excess := len(code) - g.length; excess > 0 {
				code = code[excess/2:][:g.length]
			}
		}
		return string(code), nil
	}, nil
}

// splitForHashids sets apart one separator for every 3.5 digits and one guard for every 12, as the format asks.
func splitForHashids(alphabet string, salt []rune) (digits, guards []rune) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(hashidsSeparators, r) }
	digits = slices.DeleteFunc([]rune(alphabet), isSeparator)
	separators := slices.DeleteFunc([]rune(hashidsSeparators), func(r rune) bool { return !strings.ContainsRune(alphabet, r) })
	missing := max(0, (2*len(digits)+6)/7-len(separators))
	digits = shuffled(digits[missing:], salt)
	if len(digits) < 3 {
		return digits, shuffled(separators, salt)[:1]
	}
	count := (len(digits) + 11) / 12
	return digits[count:], digits[:count]
}

// shuffled returns the characters in the order that Hashids derives from a key.
func shuffled(characters, key []rune) []rune {
	out := slices.Clone(characters)
	for step, sum := 0, 0; len(key) > 0 && step < len(out)-1; step++ {
		at, last := step%len(key), len(out)-1-step
		sum += int(key[at])
		other := (int(key[at]) + at + sum) % last
		out[last], out[other] = out[other], out[last]
	}
	return out
}
