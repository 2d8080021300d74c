package report

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"tracekit/claim"
	"tracekit/internal/glob"
	"tracekit/sensor"
	"tracekit/transcript"
)

const (
	// maxTracked is the number of files that a session's screen follows. The rest are counted.
	maxTracked = 500_000
	// maxFolders and maxNamed bound the folders of a screen, and the files that it names in each.
	maxFolders = 12
	maxNamed   = 50
)

// fileChanges follows effects to what they come to in the end.
type fileChanges struct {
	files map[string]fileState
	// made holds the folders that the session made, in which every file is new.
	made map[string]bool
	// holds counts the tracked files below each folder, so that a rename can tell a folder.
	holds               map[string]int
	untracked, searched int
	// toldOfNew is set once the source has shown that it tells new files from old, as no imported log does.
	toldOfNew bool
}

type fileState struct {
	// isNew says that the file did not exist before, and mayBeNew that it was first opened so as to create it.
	isNew, mayBeNew bool
	gone            bool
}

func newFileChanges() *fileChanges {
	return &fileChanges{files: map[string]fileState{}, made: map[string]bool{}, holds: map[string]int{}}
}

func (c *fileChanges) add(fx *sensor.Effect) {
	if fx.Flags&(sensor.Deleted|sensor.Unresolved) != 0 {
		return
	}
	isNew := fx.Flags&sensor.New != 0
	c.toldOfNew = c.toldOfNew || isNew && fx.Kind == sensor.Write
	switch fx.Kind {
	case sensor.Write:
		c.set(fx.Path, fileState{isNew: isNew, mayBeNew: fx.Flags&sensor.Created != 0 && !c.toldOfNew})
	case sensor.Chmod:
		if !c.made[fx.Path] {
			c.set(fx.Path, fileState{})
		}
	case sensor.Link:
		c.set(fx.To, fileState{isNew: true})
	case sensor.Mkdir:
		if len(c.made) < maxTracked {
			c.made[fx.Path] = true
		}
	case sensor.Unlink:
		if fx.Flags&sensor.Dir == 0 {
			c.set(fx.Path, fileState{gone: true})
		}
	case sensor.Rename:
		c.rename(fx)
	}
}

// set notes a file's state. Only its first change can say whether it is new.
func (c *fileChanges) set(file string, now fileState) {
	state, known := c.files[file]
	if !known && len(c.files) >= maxTracked {
		c.untracked++
		return
	}
	if !known {
		state = now
		state.isNew = now.isNew || c.made[path.Dir(file)] && !now.gone
		for dir := path.Dir(file); len(dir) > 1; dir = path.Dir(dir) {
			c.holds[dir]++
		}
	}
	state.gone = now.gone
	c.files[file] = state
}

func (c *fileChanges) rename(fx *sensor.Effect) {
	exchanged := fx.Flags&sensor.Exchanged != 0
	if !exchanged {
		c.moveBelow(fx.Path, fx.To)
	}
	if c.made[fx.Path] && !exchanged {
		c.made[fx.To] = true
		return
	}
	c.set(fx.Path, fileState{gone: !exchanged})
	c.set(fx.To, fileState{isNew: fx.Flags&sensor.New != 0})
}

// maxSearched bounds the work of following renamed folders, of which package
// managers make thousands. Past it, their files keep their old names.
const maxSearched = 2_000_000

func (c *fileChanges) moveBelow(from, to string) {
	if c.holds[from] == 0 || c.searched > maxSearched {
		return
	}
	c.searched += len(c.files)
	for _, file := range slices.Collect(maps.Keys(c.files)) {
		if file != from && glob.Within(file, from) && !c.files[file].gone {
			c.set(file, fileState{gone: true})
			c.set(to+file[len(from):], fileState{isNew: true})
		}
	}
}

func (c *fileChanges) forget(is func(path string) bool) {
	maps.DeleteFunc(c.files, func(path string, _ fileState) bool { return is(path) })
}

// change returns what became of a file, or nothing for a temporary one.
func (s fileState) change() transcript.FileChange {
	switch {
	case s.gone && (s.isNew || s.mayBeNew):
		return ""
	case s.gone:
		return transcript.FileDeleted
	case s.isNew:
		return transcript.FileCreated
	}
	return transcript.FileEdited
}

// A changedFile is a file with the parts of the name of the folder that it is listed under.
type changedFile struct {
	File
	folder  []string
	outside bool
}

// folders folds the changes by folder. named holds the files that the agent's
// messages name, and is nil if it left none.
func (c *fileChanges) folders(project string, named []string) []Folder {
	var work, generated, outside []changedFile
	for _, file := range slices.Sorted(maps.Keys(c.files)) {
		change := c.files[file].change()
		inside := project != "" && project != "/" && glob.Within(file, project) && file != project
		if inside {
			file = file[len(project)+1:]
		}
		f := changedFile{File: File{Name: file, Change: change}, outside: !inside}
		f.folder = strings.Split(path.Dir(file), "/")
		switch {
		case change == "" || inside && f.folder[0] == ".git":
		case !inside:
			f.Unmentioned = named != nil && isKept(file) && !claim.Names(named, file)
			outside = append(outside, f)
		case claim.IsWork(file):
			f.Unmentioned = named != nil && !claim.Names(named, file)
			work = append(work, f)
		default:
			generated = append(generated, f)
		}
	}
	byTools := fold(generated, 1)
	for i := range byTools {
		byTools[i].Generated = true
	}
	return slices.Concat(foldToFit(work, 1), foldToFit(outside, 2), byTools)
}

// isKept reports whether a file outside the project is more than a cache or a scratch file.
func isKept(file string) bool { return claim.IsWork(strings.TrimPrefix(file, "/")) }

// foldToFit folds files at the greatest depth that gives few enough folders.
func foldToFit(files []changedFile, least int) []Folder {
	const deepest = 5
	for depth := deepest; ; depth-- {
		if folders := fold(files, depth); len(folders) <= maxFolders || depth == least {
			return folders
		}
	}
}

// fold lists each file under the first parts of its folder's name.
func fold(files []changedFile, depth int) []Folder {
	byPath := map[string]*Folder{}
	for _, f := range files {
		dir := cmp.Or(strings.Join(f.folder[:min(depth, len(f.folder))], "/"), "/")
		folder := byPath[dir]
		if folder == nil {
			folder = &Folder{Path: dir, Outside: f.outside}
			byPath[dir] = folder
		}
		if dir != "." {
			f.Name = strings.TrimPrefix(f.Name[len(dir):], "/")
		}
		folder.add(f.File)
	}
	var folders []Folder
	for _, dir := range slices.Sorted(maps.Keys(byPath)) {
		folders = append(folders, *byPath[dir])
	}
	return folders
}

func (d *Folder) add(f File) {
	switch f.Change {
	case transcript.FileCreated:
		d.Created++
	case transcript.FileDeleted:
		d.Deleted++
	default:
		d.Edited++
	}
	if f.Unmentioned {
		d.Files = slices.Insert(d.Files, min(d.Unmentioned, len(d.Files)), f)
		d.Unmentioned++
	} else {
		d.Files = append(d.Files, f)
	}
	d.Files = d.Files[:min(len(d.Files), maxNamed)]
}
