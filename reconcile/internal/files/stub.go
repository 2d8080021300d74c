package files

import (
	"slices"
	"strings"
	"time"

	"tracekit/sensor"
)

// A mountStub is an empty file or folder that a sandbox made to mount over. The
// agent and its housekeeping may remove it again.
type mountStub struct {
	made    time.Time
	above   []*folder
	removed bool
}

// MakesStub reports whether an effect can be the making of a mount stub.
func MakesStub(fx *sensor.Effect) bool {
	return fx.Kind == sensor.Mkdir || fx.Kind == sensor.Write && fx.Flags&sensor.Created != 0
}

// AddStub notes a mount stub.
func (f *Files) AddStub(path string, at time.Time) {
	above, ok := f.watchAbove(path)
	if !ok {
		return
	}
	stub, known := f.stubs.Get(path)
	if !known {
		stub = &mountStub{made: at}
	}
	stub.removed, stub.above = false, above
	f.stubs.Put(strings.Clone(path), stub, maxFiles)
}

// trackStubs forgets a stub that an effect may have given content, or put
// another file in the place of. A sandbox's own write then adds it again.
func (f *Files) trackStubs(fx *sensor.Effect) {
	switch {
	case f.stubs.Len() == 0 || fx.Kind == sensor.Chmod:
	case fx.Kind == sensor.Unlink:
		if stub, ok := f.stubs.Get(fx.Path); ok {
			stub.removed = true
		}
	case fx.Flags&sensor.Symbolic != 0:
		f.stubs.Remove(fx.To)
	default:
		f.stubs.Remove(fx.To)
		f.stubs.Remove(fx.Path)
	}
}

// RemovesStub reports whether an effect removes a mount stub.
func (f *Files) RemovesStub(fx *sensor.Effect) bool {
	if fx.Kind != sensor.Unlink {
		return false
	}
	stub, ok := f.stubs.Get(fx.Path)
	return ok && !fx.Time.Before(stub.made) && f.stayed(stub.above, fx.Time)
}

// Stubs returns the mount stubs that are still there and empty after a time.
func (f *Files) Stubs(after time.Time) []string {
	var paths []string
	for path, stub := range f.stubs.All() {
		if !stub.removed && f.stayed(stub.above, after.Add(1)) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
