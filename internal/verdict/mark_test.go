package verdict

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/pkg/click"
)

func (in *install) mark(id int64, as, traffic clickstore.Traffic, links ...int64) Mark {
	q := everything()
	q.Traffic, q.Links = traffic, []clickstore.LinkSet{{IDs: links}}
	m := Mark{ID: id, Workspace: 1, As: as, View: View{From: q.From, To: q.To}, Query: &clickstore.Selection{Query: q}, State: Applying, CreatedAt: morning.Add(time.Duration(id) * time.Second)}
	marks, err := in.marks.Marks(in.t.Context(), 1)
	must(in.t, err)
	added, err := in.marks.AddMark(in.t.Context(), m, append(marks, Mark{})[0].ID)
	must(in.t, err)
	equal(in.t, "the mark is added", added, true)
	return m
}

func TestTheLastMarkDecidesAndUndoingAllLeavesWhatTheRulesSay(t *testing.T) {
	in, random := newInstall(t), rand.New(rand.NewPCG(1, 2))
	in.add(slices.Concat(opening(8, time.Second), opening(8, time.Hour, from("81.2.69.2")), opening(4, time.Minute, func(_ int, e *click.Event) { e.UserAgent = "curl/8" })))
	in.run()
	ruled := in.stored()

	// covers holds each click's marks, oldest first.
	covers := map[uint64][]Mark{}
	isBot := func(id uint64) bool {
		if marks := covers[id]; len(marks) > 0 {
			return marks[len(marks)-1].As == clickstore.Bots
		}
		return ruled[id].Bot != ""
	}
	var made []int64
	for step := int64(1); step <= 20 || len(made) > 0; step++ {
		if step <= 20 && (len(made) == 0 || random.IntN(3) > 0) {
			kinds := []clickstore.Traffic{clickstore.Human, clickstore.Bots, clickstore.All}
			traffic, links := kinds[random.IntN(3)], []int64{1 + random.Int64N(8), 1 + random.Int64N(8), 1 + random.Int64N(4)}
			m := in.mark(step, kinds[random.IntN(2)], traffic, links...)
			for id, c := range ruled {
				if slices.Contains(links, c.Link) && (traffic == clickstore.All || isBot(id) == (traffic == clickstore.Bots)) {
					covers[id] = append(covers[id], m)
				}
			}
			made = append(made, step)
			// A crash after the clicks were changed makes the next judge apply the mark again.
			must(t, in.judge.apply(t.Context(), m))
			must(t, in.judge.apply(t.Context(), m))
		} else {
			i := random.IntN(len(made))
			must(t, in.marks.SetMarkUndoing(t.Context(), made[i]))
			for id := range covers {
				covers[id] = slices.DeleteFunc(covers[id], func(m Mark) bool { return m.ID == made[i] })
			}
			made = slices.Delete(made, i, i+1)
		}
		in.restart()
		in.run()
		for id, c := range in.stored() {
			if (c.Bot != "") != isBot(id) {
				t.Fatalf("after step %d a click under the marks %v is %q", step, covers[id], c.Bot)
			}
		}
	}
	equal(t, "the clicks", maps.Equal(in.stored(), ruled), true)
}

func TestAMarkBeatsRulesThatComeAfterIt(t *testing.T) {
	in := newInstall(t)
	sweep, buyer := opening(8, time.Second), opening(1, 0, from("81.2.69.2"), func(_ int, e *click.Event) { e.Link = 9 })
	in.add(slices.Concat(sweep[:2], buyer))
	in.mark(1, clickstore.Human, clickstore.All, 1, 2)
	in.mark(2, clickstore.Bots, clickstore.All, 9)
	in.run()
	in.add(sweep[2:])
	in.convert(buyer[0])
	in.run()
	equal(t, "marked", in.verdicts(), map[string]int{"person sweep marked_person": 2, "scanner sweep": 6, "marked marked_bot": 1})
	must(t, in.marks.SetMarkUndoing(t.Context(), 1))
	in.run()
	equal(t, "undone", in.verdicts(), map[string]int{"scanner sweep": 8, "marked marked_bot": 1})
}

func TestAMarkThatARestoredLinkStoreLacksIsTakenBack(t *testing.T) {
	in := newInstall(t)
	in.add(opening(2, time.Hour))
	in.mark(1, clickstore.Bots, clickstore.All, 1)
	in.mark(2, clickstore.Bots, clickstore.All, 2)
	in.run()
	must(t, in.marks.DeleteMark(t.Context(), 2))
	in.restart()
	in.run()
	equal(t, "verdicts", in.verdicts(), map[string]int{"marked marked_bot": 1, "person": 1})
}
