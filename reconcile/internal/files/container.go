package files

import (
	"tracekit/internal/glob"
	"tracekit/sensor"
)

// Inside returns an effect as a process with this view names its files.
func Inside(view *sensor.View, fx *sensor.Effect) sensor.Effect {
	inside := *fx
	inside.To, inside.Cwd = nameInside(view, fx.To), nameInside(view, fx.Cwd)
	if fx.Flags&sensor.Symbolic == 0 {
		inside.Path = nameInside(view, fx.Path)
	}
	if fx.Proto == "unix" {
		inside.Addr = nameInside(view, fx.Addr)
	}
	return inside
}

// nameInside goes through the narrowest mount that shows a path.
func nameInside(view *sensor.View, path string) string {
	name, narrowest := path, 0
	for _, m := range view.Mounts {
		rest, ok := glob.Beneath(path, m.Path)
		if !ok || len(m.Path) <= narrowest {
			continue
		}
		name, narrowest = m.Name+rest, len(m.Path)
		if m.Name == "/" && rest != "" {
			name = rest
		}
	}
	return name
}
