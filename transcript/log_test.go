package transcript

import (
	"fmt"
	"testing"
)

func TestOldCallsStayComparable(t *testing.T) {
	var last *Entry
	log := &Log{Emit: func(e *Entry) { last = e }}
	for i := range 2 * keepWhole {
		id := log.Claim(Call{ID: fmt.Sprint(i), Kind: Shell, Command: "ls"})
		log.Finish(id, Result{Outcome: Succeeded})
	}
	if log.Call("0") != nil || !log.Knows("0") {
		t.Fatal("the first call was not retired")
	}
	last = nil
	log.Claim(Call{ID: "0", Kind: Shell, Command: "ls"})
	log.Finish("0", Result{Outcome: Exited})
	if last != nil {
		t.Fatalf("a repeat gave %+v", last)
	}
	log.Finish("0", Result{Outcome: Exited, Exit: 1})
	if last == nil || last.Type != Altered || last.Call.ID != "0" {
		t.Errorf("a contradiction gave %+v", last)
	}
}
