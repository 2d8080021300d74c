package report

import (
	"strconv"
	"testing"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
)

func TestManyPathHitsDoNotHideAHostHit(t *testing.T) {
	f := Filter{Path: "/app", Host: "192.0.2.1"}
	for range 2 * maxHits {
		f.Follow(&record.Record{Root: "r", Effect: &sensor.Effect{Kind: sensor.Write, Path: "/app/a"}})
	}
	f.Follow(&record.Record{Root: "r", Effect: &sensor.Effect{Kind: sensor.Connect, Addr: "192.0.2.1:443"}})
	if !f.Picks(&reconcile.Verdict{Roots: []string{"r"}}) {
		t.Error("an action that has both is not picked")
	}
}

func TestFollowingKeepsOnlyTheLatestHits(t *testing.T) {
	f := Filter{Path: "/app"}
	for i := range 3 * maxFollowed {
		f.Follow(&record.Record{Root: strconv.Itoa(i / 2), Effect: &sensor.Effect{Kind: sensor.Write, Path: "/app/a"}})
	}
	if hits := f.Hits(&reconcile.Verdict{Roots: []string{strconv.Itoa(maxFollowed)}}); len(f.hits) != maxFollowed || len(hits) != 2 {
		t.Errorf("%d actions are kept, and a recent one has %d hits", len(f.hits), len(hits))
	}
}
