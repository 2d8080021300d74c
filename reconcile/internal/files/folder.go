package files

import (
	"strings"
	"time"

	"tracekit/sensor"
)

// A folder lies above a link or a mount stub. Once it is renamed or replaced,
// the paths below it name other files.
type folder struct {
	path  string
	moved time.Time
}

// maxDepth is how many folders a link or a mount stub may lie below.
const maxDepth = 64

// watchAbove returns the folders on the way to a file, and false if they are too many.
func (f *Files) watchAbove(file string) (above []*folder, ok bool) {
	if strings.Count(file, "/") > maxDepth {
		return nil, false
	}
	for end := strings.LastIndexByte(file, '/'); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		dir, known := f.folders.Get(file[:end])
		if !known || !dir.moved.IsZero() {
			dir = &folder{path: strings.Clone(file[:end])}
		}
		f.folders.Put(dir.path, dir, 4*maxFiles)
		above = append(above, dir)
	}
	return above, true
}

func (f *Files) trackFolders(rename *sensor.Effect) {
	for _, name := range [...]string{rename.Path, rename.To} {
		if dir, ok := f.folders.Get(name); ok && dir.moved.IsZero() {
			dir.moved = rename.Time
		}
	}
}

// stayed reports whether the folders are known to have kept their names until a time.
func (f *Files) stayed(above []*folder, until time.Time) bool {
	for _, dir := range above {
		known, _ := f.folders.Get(dir.path)
		forgotten := dir.moved.IsZero() && known != dir
		if forgotten || !dir.moved.IsZero() && dir.moved.Before(until) {
			return false
		}
	}
	return true
}
