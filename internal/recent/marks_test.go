package recent

import (
	"math/rand/v2"
	"testing"
)

func TestMarksRememberWhatAMapDoes(t *testing.T) {
	for _, limit := range []int{1, 7, 56, 57, 1000} {
		random := rand.New(rand.NewPCG(1, uint64(limit)))
		var marks Marks[int, uint8]
		var model Map[int, uint8]
		for step := range 20_000 {
			key, mark := random.IntN(5*limit), uint8(random.Uint32())
			marks.Put(key, mark, limit)
			model.Put(key, mark, limit)
			asked := random.IntN(5 * limit)
			got, found := marks.Get(asked)
			if want, known := model.Get(asked); got != want || found != known {
				t.Fatalf("limit %d, step %d: key %d has %d, %v; want %d, %v", limit, step, asked, got, found, want, known)
			}
		}
	}
}
