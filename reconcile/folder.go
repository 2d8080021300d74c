package reconcile

import (
	"strings"
	"time"

	"tracekit/sensor"
)

// A folder is a directory above a link or a placeholder. Once it is renamed or
// replaced, the paths below it name other files.
type folder struct {
	path  string
	moved time.Time
}

// maxDepth is how many folders a link or a placeholder may lie below.
const maxDepth = 64

// foldersAbove returns the folders on the way to a file, and false if they are too many.
func (u *user) foldersAbove(file string) (above []*folder, ok bool) {
	if strings.Count(file, "/") > maxDepth {
		return nil, false
	}
	for end := strings.LastIndexByte(file, '/'); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		f, known := u.folders.Get(file[:end])
		if !known || !f.moved.IsZero() {
			f = &folder{path: strings.Clone(file[:end])}
		}
		u.folders.Put(f.path, f, 4*maxFiles)
		above = append(above, f)
	}
	return above, true
}

func (u *user) trackFolders(rename *sensor.Effect) {
	for _, name := range [...]string{rename.Path, rename.To} {
		if f, ok := u.folders.Get(name); ok && f.moved.IsZero() {
			f.moved = rename.Time
		}
	}
}

// stayed reports whether the folders are known to have kept their names until a time.
func (u *user) stayed(above []*folder, until time.Time) bool {
	for _, f := range above {
		if known, _ := u.folders.Get(f.path); f.moved.IsZero() && known != f || !f.moved.IsZero() && f.moved.Before(until) {
			return false
		}
	}
	return true
}
