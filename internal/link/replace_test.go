package link

import (
	"slices"
	"testing"
)

func TestAReplacementTouchesOnlyWhatItNamesAndOnlyOnce(t *testing.T) {
	host := Replacement{Host: true, From: "Bücher.example", To: "new.example"}
	site := Replacement{From: "https://a.example", To: "https://b.example/old"}
	deeper := Replacement{From: "https://a.example/blog", To: "https://a.example/blog/2024"}
	up := Replacement{From: "https://a.example/博客/", To: "https://b.example"}
	for _, c := range []struct {
		r         Replacement
		url, want string
	}{
		{host, "https://user@XN--bcher-kva.example:8443/x?y#z", "https://user@new.example:8443/x?y#z"},
		{host, "https://www.xn--bcher-kva.example/", ""},
		{host, "https://other.example/?to=https://xn--bcher-kva.example/", ""},
		{host, "app://xn--bcher-kva.example/", ""},
		{host, "", ""},
		{site, "HTTPS://A.example/x", "https://b.example/old/x"},
		{site, "https://a.example?x", "https://b.example/old?x"},
		{site, "https://a.example.org/x", ""},
		{site, "https://a.example:8080/x", ""},
		{site, "http://a.example/x", ""},
		{deeper, "https://a.example/blog/post", "https://a.example/blog/2024/post"},
		{deeper, "https://a.example/Blog/post", ""},
		{up, "https://a.example/%E5%8D%9A%E5%AE%A2/.evil.example", "https://b.example/.evil.example"},
		{Replacement{From: "https://a.example/p", To: "https://b.example"}, "https://a.example/p.evil.example", "https://b.example/.evil.example"},
		{Replacement{From: "https://a.example/", To: "https://b.example/"}, "https://a.example", "https://b.example/"},
	} {
		rewrite, err := c.r.rewriter()
		if err != nil {
			t.Fatal(err)
		}
		if c.want == "" {
			c.want = c.url
		}
		if once, twice := rewrite(c.url), rewrite(rewrite(c.url)); once != c.want || twice != c.want {
			t.Errorf("%+v makes %s and then %s of %s, want %s", c.r, once, twice, c.url, c.want)
		}
	}
	for _, r := range []Replacement{{Host: true, From: "a.example", To: "b.example:8080"}, {Host: true, To: "b.example"}, {From: "a.example", To: "https://b.example"}, {From: "https://a.example", To: "https://"}} {
		if _, err := r.rewriter(); err == nil {
			t.Errorf("%+v is taken", r)
		}
	}
}

func TestAReplacementCoversTheWebAddressesOfApps(t *testing.T) {
	policy := Policy{Directory: NewDirectory(Origin{}, nil)}
	replace := func(r Replacement) (Link, Rewrite) {
		l := Link{Settings: Settings{URL: "https://b.example/", Extras: Extras{OpenApp: OpenApp{
			IOS:     &AppTarget{URL: "shop://a.example/42", StoreURL: "https://a.example/get"},
			Android: &AppTarget{URL: "https://a.example/42", Package: "com.example.shop"},
		}}}}
		rewrite, err := r.rewriter()
		if err != nil {
			t.Fatal(err)
		}
		done := l.rewrite(rewrite, policy)
		return l, done
	}
	l, done := replace(Replacement{Host: true, From: "a.example", To: "c.example"})
	want := []string{"shop://a.example/42", "https://c.example/get", "https://c.example/42", ""}
	if !slices.Equal(l.OpenApp.URLs(), want) || len(done.Edits) != 2 || done.Err != nil || done.Link.OpenApp.Android.URL != "https://a.example/42" {
		t.Errorf("the apps have %q after %+v", l.OpenApp.URLs(), done)
	}
	if _, done := replace(Replacement{From: "https://a.example/", To: "https://c.example/#/"}); done.Err == nil {
		t.Error("an Android app's URL was given a #")
	}
}
