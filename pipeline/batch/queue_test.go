package batch

import (
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/transcript"
)

func TestAQueueKeepsOrderAndFreesItsSpool(t *testing.T) {
	var q queue
	big := &transcript.Call{Output: strings.Repeat("x", maxInMemory/4)}
	for line, second := range []int64{3, 1, 2, 1, 0, 3} {
		q.push(time.Unix(second, 0), &transcript.Entry{Line: line, Call: big})
	}
	if q.spool.onDisk != 2 {
		t.Errorf("%d entries are on disk", q.spool.onDisk)
	}
	var lines []int
	for q.len() > 0 {
		lines = append(lines, q.pop().Line)
	}
	if !slices.Equal(lines, []int{4, 1, 3, 2, 0, 5}) || q.spool.file != nil || q.spool.inMemory != 0 || q.err != nil {
		t.Errorf("got the lines %v, and then %+v", lines, q)
	}
}
