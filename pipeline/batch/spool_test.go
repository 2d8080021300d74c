package batch

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"tracekit/transcript"
)

func TestSpoolGivesEntriesBackInAnyOrder(t *testing.T) {
	s := spool{inMemory: maxInMemory - 100<<10}
	random := rand.New(rand.NewPCG(1, 2))
	kept := map[*transcript.Entry]slot{}
	for i := range 300 {
		e := &transcript.Entry{Type: transcript.TurnEnded, Line: i, Time: time.Unix(int64(i), 0).UTC()}
		e.File = strings.Repeat("f", i/7)
		if i%3 > 0 {
			output := strings.Repeat("x", random.IntN(1<<(i%18)))
			e.Call = &transcript.Call{Command: "\xff", Output: output, Changes: []transcript.Change{{Path: "/a"}}}
		}
		if i%5 == 1 && e.Call != nil {
			e.Call = &transcript.Call{Cwd: "/work"}
		}
		at, err := s.put(e)
		must(t, err)
		kept[e] = at
		if i%50 != 49 {
			continue
		}
		for want, at := range kept {
			if got, err := s.take(at); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("entry %d came back changed: %v", want.Line, err)
			}
		}
		clear(kept)
	}
}
