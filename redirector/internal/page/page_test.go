package page

import (
	"strings"
	"testing"

	"github.com/valyala/fasthttp"
)

func TestAllWordsAreInEveryLanguage(t *testing.T) {
	if len(words()) == 0 {
		t.Fatal("there are no words")
	}
	for key, texts := range words() {
		for _, in := range languages {
			if texts[in] == "" {
				t.Errorf("%s has no words in %s", key, in)
			}
		}
	}
}

func TestAVisitorGetsTheFirstOfTheirLanguagesThatThePagesHave(t *testing.T) {
	for accepted, want := range map[string]string{
		"": "en", "*": "en", ";;;": "en", "sv": "en", "uk": "en", "sv,de;q=0.8,en;q=0.5": "de", "en;q=0.1,fr-CA": "fr", "de;q=0,ja": "ja",
		"pt-BR": "pt", "es-419": "es", "zh": "zh-Hans", "zh-SG": "zh-Hans", "zh-TW": "zh-Hant", "zh-HK": "zh-Hant", "zh-Hans-HK": "zh-Hans",
	} {
		if got := languageFor([]byte(accepted)); got != want {
			t.Errorf("%q got %s, want %s", accepted, got, want)
		}
	}
}

func TestABrandsNameStaysTextAndArabicRunsFromTheRight(t *testing.T) {
	var c fasthttp.RequestCtx
	c.Request.Header.Set("Accept-Language", "ar-EG")
	Page{Kind: WrongPassword, Brand: &Brand{Name: "<i>Tea</i>", Logo: "/.img/a.png", Color: "#0a7d55", Ink: "#ffffff"}}.Write(&c)
	for _, want := range []string{`lang="ar" dir="rtl"`, "&lt;i&gt;Tea", "--brand:#0a7d55;", `src="/.img/a.png"`, "كلمة المرور غير صحيحة."} {
		if body := string(c.Response.Body()); !strings.Contains(body, want) {
			t.Errorf("%s is not in %s", want, body)
		}
	}
}
