// Package places finds where an agent's files really are.
//
// A profile names them as they usually are, such as ~/.claude, and the kernel
// names them with every link and mount resolved. When an agent starts, a
// [Finder] follows each such name as that process would: through its own
// environment, mounts and links. It puts the differences on the exec, as a
// [sensor.View]. So they are stored in order with the effects, and whatever
// reads those again learns the same.
package places

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// patience bounds a look at a process's files, which that process can make hang.
const patience = 2 * time.Second

// A Finder adds views to the effects of a live source.
type Finder struct {
	profiles []*profile.Profile
	// homes are the accounts' own, by uid.
	homes map[uint32]string
	// private are the variables that only the Finder asks the sensor for.
	private []string
	// stuck holds the uids for which a look has not returned.
	stuck sync.Map
}

// NewFinder returns a finder for a sensor that is also to keep some variables for others.
func NewFinder(profiles []*profile.Profile, homes map[uint32]string, kept []string) *Finder {
	f := &Finder{profiles: profiles, homes: homes}
	f.private = slices.DeleteFunc(EnvKeys(profiles), func(key string) bool { return slices.Contains(kept, key) })
	return f
}

// EnvKeys returns the variables that a sensor must keep for a Finder.
func EnvKeys(profiles []*profile.Profile) []string {
	keys := []string{"HOME"}
	for _, p := range profiles {
		for key := range p.Moves {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Amend gives an agent's Exec or Running its view. From any other effect it
// removes the variables that were kept only for that.
func (f *Finder) Amend(e *sensor.Effect) {
	if e.Kind != sensor.Exec && e.Kind != sensor.Running {
		return
	}
	p := profile.Recognise(f.profiles, e)
	if p == nil {
		e.Env = slices.DeleteFunc(e.Env, func(pair string) bool {
			key, _, _ := strings.Cut(pair, "=")
			return slices.Contains(f.private, key)
		})
		return
	}
	if _, stuck := f.stuck.LoadOrStore(e.UID, true); stuck {
		return
	}
	found, exec := make(chan *sensor.View, 1), *e
	go func() {
		view := f.view(p, &exec)
		f.stuck.Delete(exec.UID)
		found <- view
	}()
	select {
	case e.View = <-found:
	case <-time.After(patience):
	}
}

// view returns nil if everything is where its name says.
func (f *Finder) view(p *profile.Profile, e *sensor.Effect) *sensor.View {
	env := e.Env
	if e.Kind == sensor.Running {
		env = Environ(e.Process)
	}
	usual := f.homes[e.UID]
	view := &sensor.View{Home: cmp.Or(folderIn(env, "HOME", ""), usual)}
	tree := tree{}
	if mounts, contained := container(e.Process, view.Home, e.Cwd); contained {
		view.Contained, view.Mounts, tree.root = true, mounts, procPath(e.Process, "root")
	}
	view.Folders = tree.folders(p, view.Home, env, e.Cwd)
	if !view.Contained && view.Folders == nil && (view.Home == usual || usual == "") {
		return nil
	}
	return view
}

// folderIn returns the folder that a variable names, or "". One that is relative needs cwd.
func folderIn(env []string, key, cwd string) string {
	for _, pair := range env { // a C library takes the first
		if value, ok := strings.CutPrefix(pair, key+"="); ok {
			switch {
			case path.IsAbs(value):
				return path.Clean(value)
			case value != "" && cwd != "":
				return path.Join(cwd, value)
			}
			break
		}
	}
	return ""
}
