package report

import (
	"testing"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
)

func TestManyPathHitsDoNotHideAHostHit(t *testing.T) {
	f := Filter{Path: "/app", Host: "192.0.2.1"}
	for range 2 * maxHits {
		f.Note(&record.Record{Root: "r", Effect: &sensor.Effect{Kind: sensor.Write, Path: "/app/a"}})
	}
	f.Note(&record.Record{Root: "r", Effect: &sensor.Effect{Kind: sensor.Connect, Addr: "192.0.2.1:443"}})
	if !f.Picks(&reconcile.Verdict{Roots: []string{"r"}}) {
		t.Error("an action that has both is not picked")
	}
}
