package importer

import (
	"errors"
	"fmt"

	"github.com/valyala/fastjson"

	"tracekit/internal/recent"
	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// effectsFormat is what the sensor commands print.
var effectsFormat = stream.Format{
	Name:    "tracekit",
	Ordered: true,
	Find:    stream.FindJSON,
	Sniff: func(text []byte) bool {
		v, err := fastjson.ParseBytes(text)
		return err == nil && new(sensor.Kind).UnmarshalText(v.GetStringBytes("kind")) == nil
	},
	NewDecoder: func() stream.Decoder { return new(effectsDecoder) },
	NewTracker: func(s *stream.Stream) stream.Tracker {
		s.Describe("tracekit", sensor.KindsOf(sensor.Exec)) // for a file that has lost its Start
		return &effectsTracker{out: s}
	},
}

type effectsDecoder struct{ free []sensor.Effect }

func (d *effectsDecoder) Decode(text []byte) (stream.Record, error) {
	if len(d.free) == 0 {
		d.free = make([]sensor.Effect, 64)
	}
	e := &d.free[0]
	switch err := e.UnmarshalJSON(text); {
	case err != nil:
		return stream.Record{}, fmt.Errorf("not an effect: %.100q", err.Error())
	case e.Time.Unix() <= 0 || e.Time.Year() > 2200:
		return stream.Record{}, errors.New("the effect has no plausible time")
	case e.Kind == sensor.Start && e.Coverage == nil:
		return stream.Record{}, errors.New("the start has no coverage")
	case e.Kind == sensor.Loss && e.Loss == nil:
		e.Loss = &sensor.LossDetail{Kinds: sensor.AllKinds, Cause: "unknown"}
	}
	d.free = d.free[1:]
	return stream.Record{Time: e.Time.UnixNano(), Event: e}, nil
}

type effectsTracker struct {
	out *stream.Stream
	// watched are the chosen user's processes and their descendants, which may
	// run as any user.
	watched recent.Map[sensor.ProcessID, struct{}]
}

func (t *effectsTracker) Flush(bool) {}

func (t *effectsTracker) Track(event any) {
	e := event.(*sensor.Effect)
	t.out.Records++
	if e.Process == (sensor.ProcessID{}) || t.out.WatchesAll() || t.isWatched(e) {
		t.out.Pass(e)
	}
}

func (t *effectsTracker) isWatched(e *sensor.Effect) bool {
	_, known := t.watched.Use(e.Process, stream.Remembered)
	watched := known || t.out.Watches(e.UID)
	for _, ancestor := range [...]sensor.ProcessID{e.Parent, e.Lineage[0], e.Lineage[1], e.Lineage[2]} {
		if !watched {
			_, watched = t.watched.Use(ancestor, stream.Remembered)
		}
	}
	if e.Kind == sensor.Exit {
		t.watched.Remove(e.Process)
	} else if watched && !known {
		t.watched.Put(e.Process, struct{}{}, stream.Remembered)
	}
	return watched
}
