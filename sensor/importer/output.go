package importer

import (
	"fmt"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// An entry is a record on its way from a file to its format's tracker.
type entry struct {
	stream.Record
	format *stream.Format
	size   int    // of its text
	sum    uint64 // of its text, or zero if its format joins lines
}

// damage is the event of a line that was meant as a record but cannot be read.
type damage struct{}

// A lane follows all the logs of one format.
type lane struct {
	format  *stream.Format
	stream  *stream.Stream
	tracker stream.Tracker
}

// output turns sorted entries into effects. One format is watching at a time:
// when another takes over, the first stops and hands on its unsent effects.
type output struct {
	opts    *Options
	lanes   []lane
	current lane
	// overlap is set, if the options forbid it, once two formats have taken turns.
	overlap error
}

func (o *output) track(e entry) {
	if e.format != o.current.format {
		next := o.laneOf(e.format)
		if last := next.stream.Now(); o.opts.Strict && last != 0 && e.Time-last < lateness {
			o.overlap = fmt.Errorf("the %s and %s logs cover the same time, so each process would count twice: give one of them",
				e.format.Name, o.current.format.Name)
			return
		}
		o.stop()
		waiting := o.take()
		o.current = next
		o.current.stream.Effects = waiting
	}
	if e.Event == (damage{}) {
		o.current.stream.Damage()
	} else {
		o.current.tracker.Track(e.Event)
	}
}

func (o *output) laneOf(format *stream.Format) lane {
	for _, l := range o.lanes {
		if l.format == format {
			return l
		}
	}
	s := stream.New(o.opts.UID, o.opts.Covers)
	o.lanes = append(o.lanes, lane{format, s, format.NewTracker(s)})
	return o.lanes[len(o.lanes)-1]
}

func (o *output) size() int {
	if o.current.stream == nil {
		return 0
	}
	return len(o.current.stream.Effects)
}

func (o *output) take() []sensor.Effect {
	if o.size() == 0 {
		return nil
	}
	batch := o.current.stream.Effects
	o.current.stream.Effects = make([]sensor.Effect, 0, min(len(batch), batchSize)+8)
	return batch
}

func (o *output) flush(ended bool) {
	if o.current.tracker != nil {
		o.current.tracker.Flush(ended)
	}
}

func (o *output) stop() {
	o.flush(true)
	if o.current.stream != nil {
		o.current.stream.Stop()
	}
}

func (o *output) records() (n int64) {
	for _, l := range o.lanes {
		n += l.stream.Records
	}
	return n
}
