package recent

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKeepsTheLatestAndReportsTheRest(t *testing.T) {
	const limit = 8
	random := rand.New(rand.NewPCG(1, 2))
	var m Map[int, int]
	var order []int
	want := map[int]int{}
	for step := range 5000 {
		key := random.IntN(40)
		want[key] = step
		order = append(slices.DeleteFunc(order, func(k int) bool { return k == key }), key)
		for lost := range m.Put(key, step, limit) {
			if slices.Contains(order[len(order)-limit:], lost) {
				t.Fatalf("step %d forgot %d, one of the latest", step, lost)
			}
			delete(want, lost)
		}
		if m.Len() != len(want) || m.Len() > 2*limit || !maps.Equal(maps.Collect(m.All()), want) {
			t.Fatalf("step %d: holds %v, want %v", step, maps.Collect(m.All()), want)
		}
	}
}

func TestUseKeepsAKeyAndGetDoesNot(t *testing.T) {
	var m Map[int, bool]
	for key := range 100 {
		m.Put(key, true, 4)
		m.Use(0, 4)
		m.Get(1)
	}
	_, used := m.Get(0)
	_, read := m.Get(1)
	if !used || read {
		t.Errorf("kept the used key: %v; the one only read: %v", used, read)
	}
}
