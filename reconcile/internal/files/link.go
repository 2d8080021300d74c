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
	// own is set if an agent's own process made it. That could lead its own write anywhere, so it explains none.
	own bool
}

// maxHops is how many links Linux follows in one path.
const maxHops = 40

// LearnLink notes the symbolic link that an effect makes, if any, and whether the agent's own process did.
func (f *Files) LearnLink(fx *sensor.Effect, own bool) {
	if fx.Kind == sensor.Link && fx.Flags&sensor.Symbolic != 0 {
		f.beginLink(fx.To, link{target: strings.Clone(fx.Path), own: own}, fx.Time)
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

func (f *Files) beginLink(name string, l link, at time.Time) {
	if l.target == "" {
		return
	}
	if above, ok := f.watchAbove(name); ok {
		f.links.Put(strings.Clone(name), link{l.target, clock.Span{From: at}, above, l.own}, maxFiles)
	}
}

// endLink returns the link that had this name until now, or the zero link.
func (f *Files) endLink(name string, at time.Time) link {
	l, ok := f.links.Get(name)
	if !ok || !l.life.Open() || !f.stayed(l.above, at) {
		return link{}
	}
	l.life.To = at
	f.links.Put(strings.Clone(name), l, maxFiles)
	return l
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
		if !ok || l.own || !l.life.Overlaps(during) || !f.stayed(l.above, during.From) {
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
