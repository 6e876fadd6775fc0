package single

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// checkSampleFeatures looks for each thing that the guide to the sample data tells a newcomer to try.
func checkSampleFeatures(t *testing.T, c harness.Client) {
	t.Helper()
	type item struct{ ID, Name string }
	list := func(path string) []item { return harness.Get[harness.List[item]](t, c, path).Items }
	count := func(query string) int { return harness.Get[struct{ Count int }](t, c, "/links/count?"+query).Count }

	inFolders := map[string]int{}
	for _, folder := range list("/folders") {
		inFolders[folder.Name] = count("folder=" + folder.ID)
	}
	harness.Equal(t, "active links by folder", inFolders, map[string]int{"Campaigns": 40, "Newsletter": 51, "Personal links": 48, "Products": 16})

	type personal struct {
		CreatedBy string `json:"created_by"`
		Metadata  map[string]string
	}
	found := harness.Get[harness.List[personal]](t, c, "/links?external_id=creator-02").Items
	harness.Equal(t, "links with one external id", len(found), 1)
	harness.Equal(t, "its metadata", found[0].Metadata, map[string]string{"platform": "Instagram", "product": "Ridge 28 pack"})
	harness.Equal(t, "its creator's links", count("created_by="+found[0].CreatedBy), 48)
	harness.Equal(t, "its creator", list("/creators")[1], item{found[0].CreatedBy, "Sample CRM (API key)"})

	for path, want := range map[string]int{"/utm-templates": 1, "/views": 3, "/notes": 3, "/webhooks": 0, "/scheduled-reports": 0} {
		harness.Equal(t, path, len(list(path)), want)
	}

	c.Answers(t, "/wash", "302 https://shop.example.com/care")
	c.Answers(t, "/sizes/boots", "302 https://shop.example.com/size-guide/boots")
	const android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
	if got := c.Visit(t, "/gear-week-instagram", "User-Agent", android).Answer(); !strings.HasPrefix(got, "302 intent://gear-week") {
		t.Errorf("the app link gave %s", got)
	}
	type previewed struct{ Preview struct{ Image string } }
	image := harness.Get[harness.List[previewed]](t, c, "/links?search=/rain-test").Items[0].Preview.Image
	harness.Equal(t, "the preview's image", c.Visit(t, image).Expect(t, http.StatusOK).Header.Get("Content-Type"), "image/png")
	if card := c.Visit(t, "/rain-test", "User-Agent", "Twitterbot/1.0").Expect(t, http.StatusOK); !strings.Contains(string(card.Body), image) {
		t.Errorf("a crawler got %s", card.Body)
	}
}
