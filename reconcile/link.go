package reconcile

import (
	"path"
	"strings"
	"time"

	"tracekit/sensor"
)

// A link is a symbolic link that was made under watch. It may be gone by the
// time that a transcript is read, or lie on another host.
type link struct {
	target string
	life   span
}

// maxHops is how many links Linux follows in one path.
const maxHops = 40

func (u *user) trackLink(fx *sensor.Effect) {
	switch {
	case fx.Kind == sensor.Link && fx.Flags&sensor.Symbolic != 0:
		u.links.Put(strings.Clone(fx.To), link{strings.Clone(fx.Path), span{from: fx.Time}}, maxFiles)
	case fx.Kind == sensor.Unlink || fx.Kind == sensor.Rename:
		l, ok := u.links.Get(fx.Path)
		if !ok || !l.life.to.IsZero() {
			return
		}
		u.links.Put(strings.Clone(fx.Path), link{l.target, span{l.life.from, fx.Time}}, maxFiles)
		if fx.To != "" {
			u.links.Put(strings.Clone(fx.To), link{l.target, span{from: fx.Time}}, maxFiles)
		}
	}
}

// throughLinks returns where a path led during a call, by the links made under watch.
func (u *user) throughLinks(name string, during span) string {
	if u.links.Len() == 0 {
		return name
	}
	for end, hops := 1, 0; end <= len(name) && hops < maxHops; end++ {
		if end < len(name) && name[end] != '/' {
			continue
		}
		if l, ok := u.links.Get(name[:end]); ok && l.life.overlaps(during.widen(time.Second)) {
			target := l.target
			if !path.IsAbs(target) {
				target = path.Join(path.Dir(name[:end]), target)
			}
			name, end, hops = path.Join(target, name[end:]), 0, hops+1
		}
	}
	return name
}
