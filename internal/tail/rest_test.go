package tail

import (
	"fmt"
	"os"
	"testing"
	"time"
)

// rested returns a rig whose session holds lines, and rests.
func rested(t *testing.T, lines string) *rig {
	r := newRig(t).watch(Options{})
	r.add(session, lines)
	r.must(r.tailer.Finish(r.emit))
	for i := range keepAwake {
		r.add(fmt.Sprintf(".claude/projects/-p/%d.jsonl", i), use(fmt.Sprint("other", i), "ls"))
	}
	r.must(r.tailer.Sync(r.emit))
	r.tailer.restIdle(time.Now().Add(time.Hour))
	if !r.tailer.files[r.path(session)].reader.(*text).rested {
		t.Fatal("it does not rest")
	}
	return r
}

func TestARestedTranscriptGoesOnWhereItWas(t *testing.T) {
	contradicted := ran("a", "ls") + use("a", "rm x")
	r := rested(t, contradicted+"not a record\n"+use("b", "ls"))
	r.finish()
	r.add(session, result("b")+use("c", "ls"))
	r.sync("b succeeded", "c open")
	r.finish()
}

func TestARestedTranscriptIsStillChecked(t *testing.T) {
	a, b := ran("a", "echo 1"), ran("b", "echo 2")
	for text, want := range map[string][]string{
		ran("a", "echo 9") + b:                  {"altered: call a was reworded"},
		ran("a", "echo 9") + b + use("c", "ls"): {"c open", "altered: call a was reworded"},
		a:                                       {"altered: call b was removed"},
		b + a:                                   {"altered: call b was moved"},
	} {
		r := rested(t, a+b)
		r.write(session, text)
		r.finish(want...)
	}
	r := rested(t, a+b)
	r.must(os.Remove(r.path(session)))
	r.finish("removed s1.jsonl")
}

func TestCopiesAreKnownAcrossRuns(t *testing.T) {
	var c copies
	original, fork := c.checker("original"), c.checker("fork")
	const records = (copyRuns + 1) * runLength
	for digest := range uint64(records) {
		original(digest)
	}
	if !fork(runLength) || !fork(records-1) || original(runLength) || fork(0) {
		t.Error("the latest records must be known as the original's, and no older one")
	}
}
