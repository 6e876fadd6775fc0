package inspect

import (
	"net/url"
	"strings"
)

// minScrambled is the fewest letters that a value must have to be judged. A person may well change utm_content from "a" to "b".
const minScrambled = 3

// scrambledUTM reports whether a visit carries one of its destination's UTM values in scrambled form.
func scrambledUTM(query, destination string) bool {
	if !strings.Contains(query, "utm_") {
		return false
	}
	address, _, _ := strings.Cut(destination, "#")
	_, own, _ := strings.Cut(address, "?")
	for pair := range strings.SplitSeq(own, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(key, "utm_") && scrambles(valueOf(query, key), unescape(value)) {
			return true
		}
	}
	return false
}

func valueOf(query, key string) string {
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); name == key {
			return unescape(value)
		}
	}
	return ""
}

func unescape(value string) string {
	if plain, err := url.QueryUnescape(value); err == nil {
		return plain
	}
	return value
}

// scrambles reports whether seen is what one mail scanner makes of plain. It moves the letters a to f on by one, other
// letters by 13 and digits by three, so that "email" becomes "fzbvy".
func scrambles(seen, plain string) bool {
	if len(seen) != len(plain) || len(plain) < minScrambled {
		return false
	}
	seen, plain = strings.ToLower(seen), strings.ToLower(plain)
	// Numbers alone may differ by three by chance, as those of two advertisements do.
	letters := 0
	for i := range min(len(seen), len(plain)) {
		want := plain[i]
		switch {
		case want == 'f' && seen[i] == 'a':
			want, letters = 'a', letters+1 // The step may wrap round within a to f.
		case 'a' <= want && want <= 'f':
			want, letters = want+1, letters+1
		case 'g' <= want && want <= 'z':
			want, letters = 'a'+(want-'a'+13)%26, letters+1
		case '0' <= want && want <= '9':
			want = '0' + (want-'0'+3)%10
		}
		if seen[i] != want {
			return false
		}
	}
	return letters >= minScrambled
}
