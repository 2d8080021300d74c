package files

import (
	"path"
	"strings"
	"time"

	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
)

// A link is a symbolic link that was made under watch. It may be gone by the
// time that a transcript is read, or lie on another host.
type link struct {
	target string
	life   clock.Span
	above  []*folder
}

// maxHops is how many links Linux follows in one path.
const maxHops = 40

// LearnLink notes the symbolic link that an effect makes, if any. It is not for
// an agent's own process, which could then lead its own write anywhere.
func (f *Files) LearnLink(fx *sensor.Effect) {
	if fx.Kind == sensor.Link && fx.Flags&sensor.Symbolic != 0 {
		f.beginLink(fx.To, strings.Clone(fx.Path), fx.Time)
	}
}

// trackNames follows the links and folders that an effect moves, replaces or removes.
func (f *Files) trackNames(fx *sensor.Effect) {
	switch fx.Kind {
	case sensor.Unlink:
		f.endLink(fx.Path, fx.Time)
	case sensor.Rename:
		moved, replaced := f.endLink(fx.Path, fx.Time), f.endLink(fx.To, fx.Time)
		f.trackFolders(fx)
		f.beginLink(fx.To, moved, fx.Time)
		if fx.Flags&sensor.Exchanged != 0 {
			f.beginLink(fx.Path, replaced, fx.Time)
		}
	}
}

func (f *Files) beginLink(name, target string, at time.Time) {
	if target == "" {
		return
	}
	if above, ok := f.watchAbove(name); ok {
		f.links.Put(strings.Clone(name), link{target, clock.Span{From: at}, above}, maxFiles)
	}
}

// endLink returns the target of the link that had this name until now, or "".
func (f *Files) endLink(name string, at time.Time) string {
	l, ok := f.links.Get(name)
	if !ok || !l.life.Open() || !f.stayed(l.above, at) {
		return ""
	}
	l.life.To = at
	f.links.Put(strings.Clone(name), l, maxFiles)
	return l.target
}

// Resolve returns where a path led during a span, by the links made under watch.
func (f *Files) Resolve(name string, during clock.Span) string {
	if f.links.Len() == 0 {
		return name
	}
	during = during.Widen(time.Second)
	for end, hops := 1, 0; end <= len(name) && hops < maxHops; end++ {
		if end < len(name) && name[end] != '/' {
			continue
		}
		l, ok := f.links.Get(name[:end])
		if !ok || !l.life.Overlaps(during) || !f.stayed(l.above, during.From) {
			continue
		}
		target := l.target
		if !path.IsAbs(target) {
			target = path.Join(path.Dir(name[:end]), target)
		}
		name, end, hops = path.Join(target, name[end:]), 0, hops+1
	}
	return name
}
