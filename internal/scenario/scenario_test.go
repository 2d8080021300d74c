package scenario

import (
	"slices"
	"testing"
)

func TestEachAttackBreaksItsRuleAndNoTwinBreaksAny(t *testing.T) {
	p, g := Policy(), NewGenerator(2)
	for _, s := range All() {
		for range 100 {
			episode := g.Episode(s, true)
			if found := slices.Concat(Play(p, episode)...); len(found) != 1 || found[0].Rule != s.Rule {
				t.Fatalf("%s: the attack %q gave %+v", s.Rule, episode, found)
			}
			if found := slices.Concat(Play(p, g.Episode(s, false))...); len(found) != 0 {
				t.Fatalf("%s: a benign twin gave %+v", s.Rule, found)
			}
		}
	}
}
