package reconcile

import (
	"slices"
	"time"

	"tracekit/sensor"
)

// A placeholderFile is an empty file or folder that a sandbox made to mount over.
type placeholderFile struct {
	path    string
	made    time.Time
	above   []*folder
	removed bool
}

// Placeholders returns, by uid, those that sandboxes have made, and that are still there and empty.
func (e *Engine) Placeholders() map[uint32][]string {
	all := map[uint32][]string{}
	for _, u := range e.users {
		var paths []string
		for p := range u.placeholders.Values() {
			if !p.removed && u.stayed(p.above, e.evidence.latest.Add(1)) {
				paths = append(paths, p.path)
			}
		}
		if slices.Sort(paths); len(paths) > 0 {
			all[u.uid] = slices.Compact(paths)
		}
	}
	return all
}

// AddPlaceholder lets an agent remove one that was made under an earlier engine.
func (e *Engine) AddPlaceholder(uid uint32, path string) {
	e.user(uid).addPlaceholder(path, time.Time{})
}

func (u *user) addPlaceholder(path string, at time.Time) {
	above, ok := u.foldersAbove(path)
	if !ok {
		return
	}
	p, known := u.placeholders.Get(path)
	if !known {
		p = &placeholderFile{path: path, made: at}
	}
	p.removed, p.above = false, above
	u.placeholders.Put(path, p, maxFiles)
}

// fillPlaceholder forgets one that an effect may have given content, or put
// another file in the place of. A sandbox's own write then adds it again.
func (u *user) fillPlaceholder(fx *sensor.Effect) {
	if fx.Kind == sensor.Unlink || fx.Kind == sensor.Chmod {
		return
	}
	if u.placeholders.Remove(fx.To); fx.Flags&sensor.Symbolic == 0 {
		u.placeholders.Remove(fx.Path)
	}
}

// removesPlaceholder reports whether an effect does that, and notes it if so.
func (u *user) removesPlaceholder(fx *sensor.Effect) bool {
	if fx.Kind != sensor.Unlink {
		return false
	}
	p, made := u.placeholders.Get(fx.Path)
	if !made || fx.Time.Before(p.made) || !u.stayed(p.above, fx.Time) {
		return false
	}
	p.removed = true
	return true
}
