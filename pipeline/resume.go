package pipeline

import (
	"slices"
	"time"

	"tracekit/internal/record"
	"tracekit/pipeline/seen"
	"tracekit/sensor"
)

// Resume keeps the pipeline from storing again what the ledger in dir holds
// from earlier pipelines with the same mode and inputs. Those inputs are given
// again from the start, which gives the same verdicts under the same ids.
func (p *Pipeline) Resume(dir string) error {
	p.resumed = new(effectCursor)
	var sameMode, same bool
	return record.Read(dir, func(r *record.Record) error {
		switch {
		case r.Start != nil:
			sameMode, same = r.Start.Mode == p.Start.Mode, false
		case r.Config != nil:
			same = sameMode && slices.Equal(r.Config.Inputs, p.Config.Inputs)
		case !same:
		case r.Effect != nil && r.Effect.Kind != sensor.Stop:
			p.resumed.extend(r.Effect.Time)
		case r.Call != nil:
			p.Stored.Inherit(seen.Call(r.Call))
		case r.Statement != nil:
			p.Stored.Inherit(statementKey(r.Statement))
		case r.Verdict != nil:
			p.Stored.Inherit(seen.Verdict(r.Verdict))
		}
		return nil
	})
}

// An effectCursor is the end of the effects that are stored. They come in time
// order, so it needs no set.
type effectCursor struct {
	last time.Time
	// atLast is the number of effects that had that time.
	atLast int
}

func (c *effectCursor) extend(t time.Time) {
	if t.After(c.last) {
		c.last, c.atLast = t, 0
	}
	if t.Equal(c.last) {
		c.atLast++
	}
}

// pass moves on by one effect, and reports whether that was stored. A nil cursor holds nothing.
func (c *effectCursor) pass(e *sensor.Effect) bool {
	switch {
	case c == nil || c.last.IsZero() || e.Kind == sensor.Stop:
		return false
	case e.Time.Before(c.last):
		return true
	case e.Time.Equal(c.last) && c.atLast > 0:
		c.atLast--
		return true
	}
	c.last = time.Time{}
	return false
}
