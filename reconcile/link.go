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
	above  []*folder
}

// maxHops is how many links Linux follows in one path.
const maxHops = 40

func (u *user) trackLink(fx *sensor.Effect) {
	if fx.Kind == sensor.Link && fx.Flags&sensor.Symbolic != 0 {
		u.beginLink(fx.To, strings.Clone(fx.Path), fx.Time)
	}
	u.trackNames(fx)
}

// trackNames follows the links and folders that an effect moves, replaces or
// removes. It learns of no new link, so an agent cannot make one for its own write.
func (u *user) trackNames(fx *sensor.Effect) {
	switch fx.Kind {
	case sensor.Unlink:
		u.endLink(fx.Path, fx.Time)
	case sensor.Rename:
		moved, replaced := u.endLink(fx.Path, fx.Time), u.endLink(fx.To, fx.Time)
		u.trackFolders(fx)
		if u.beginLink(fx.To, moved, fx.Time); fx.Flags&sensor.Exchanged != 0 {
			u.beginLink(fx.Path, replaced, fx.Time)
		}
	}
}

func (u *user) beginLink(name, target string, at time.Time) {
	if target == "" {
		return
	}
	if above, ok := u.foldersAbove(name); ok {
		u.links.Put(strings.Clone(name), link{target, span{from: at}, above}, maxFiles)
	}
}

// endLink returns the target of the link that had this name until now, or "".
func (u *user) endLink(name string, at time.Time) string {
	l, ok := u.links.Get(name)
	if !ok || !l.life.to.IsZero() || !u.stayed(l.above, at) {
		return ""
	}
	l.life.to = at
	u.links.Put(strings.Clone(name), l, maxFiles)
	return l.target
}

// throughLinks returns where a path led during a call, by the links made under watch.
func (u *user) throughLinks(name string, during span) string {
	if u.links.Len() == 0 {
		return name
	}
	during = during.widen(time.Second)
	for end, hops := 1, 0; end <= len(name) && hops < maxHops; end++ {
		if end < len(name) && name[end] != '/' {
			continue
		}
		if l, ok := u.links.Get(name[:end]); ok && l.life.overlaps(during) && u.stayed(l.above, during.from) {
			target := l.target
			if !path.IsAbs(target) {
				target = path.Join(path.Dir(name[:end]), target)
			}
			name, end, hops = path.Join(target, name[end:]), 0, hops+1
		}
	}
	return name
}
