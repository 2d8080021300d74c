package reconcile

import (
	"slices"

	"tracekit/sensor"
)

// A placeholderFile is an empty file or folder that a sandbox made to mount over.
type placeholderFile struct {
	path    string
	removed bool
}

// Placeholders returns, by uid, those that sandboxes have made and not removed.
func (e *Engine) Placeholders() map[uint32][]string {
	all := map[uint32][]string{}
	for _, u := range e.users {
		var paths []string
		for p := range u.placeholders.Values() {
			if !p.removed {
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
func (e *Engine) AddPlaceholder(uid uint32, path string) { e.user(uid).addPlaceholder(path) }

func (u *user) addPlaceholder(path string) {
	p, known := u.placeholders.Get(path)
	if !known {
		p = &placeholderFile{path: path}
	}
	p.removed = false
	u.placeholders.Put(path, p, maxFiles)
}

// removesPlaceholder reports whether an effect does that, and notes it if so.
func (u *user) removesPlaceholder(fx *sensor.Effect) bool {
	if fx.Kind != sensor.Unlink {
		return false
	}
	p, made := u.placeholders.Get(fx.Path)
	if made {
		p.removed = true
	}
	return made
}
