package places

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

const (
	// maxHops is how many links Linux follows in one path.
	maxHops = 40
	// maxEntries bounds the entries of an agent's own folder that are looked at.
	maxEntries = 256
)

// A tree is a process's tree of files, as this process can reach it.
type tree struct {
	// root stands before each path. With home set, it stands in place of that folder alone.
	root, home string
}

func (t tree) reach(name string) (string, bool) {
	if t.home == "" {
		return t.root + name, true
	}
	rest, ok := glob.Beneath(name, t.home)
	return t.root + rest, ok && rest != ""
}

// resolve follows the links in a name that starts from a resolved folder, as far as it exists.
func (t tree) resolve(dir, name string) string {
	for hops := 0; name != ""; {
		var first string
		first, name, _ = strings.Cut(name, "/")
		next := path.Join(dir, first)
		here, reached := t.reach(next)
		text, err := os.Readlink(here)
		if !reached || err != nil || hops == maxHops {
			dir = next
			continue
		}
		if path.IsAbs(text) {
			dir = "/"
		}
		name, hops = text+"/"+name, hops+1
	}
	return dir
}

// links returns the names of the links in a folder.
func (t tree) links(dir string) (names []string) {
	here, _ := t.reach(dir + "/")
	folder, err := os.Open(here) // the final slash keeps it from opening a FIFO
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(maxEntries) // what cannot be listed has no places
	for _, entry := range entries {
		if entry.Type()&os.ModeSymlink != 0 {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	return names
}

// A search finds the places of one agent.
type search struct {
	tree
	// moved holds the folders that variables name, and found the real paths, both by usual name.
	moved, found map[string][]string
	places       []sensor.Place
}

// folders returns the places at which the names in a profile turn off their way.
func (t tree) folders(p *profile.Profile, home string, env []string, cwd string) []sensor.Place {
	s := search{tree: t, moved: map[string][]string{}, found: map[string][]string{"": {"/"}}}
	for _, key := range slices.Sorted(maps.Keys(p.Moves)) {
		if dir := folderIn(env, key, cwd); dir != "" {
			s.moved[p.Moves[key]] = append(s.moved[p.Moves[key]], dir)
		}
	}
	s.found["~"] = nil
	if home != "" {
		s.found["~"] = s.add(nil, "~", t.resolve("/", home), home)
	}
	s.found["~"] = s.addMoved(s.found["~"], "~")
	for _, name := range p.Places() {
		s.find(name)
	}
	if p.Dir() != "" {
		for _, dir := range s.find(p.Dir()) {
			for _, name := range t.links(dir) {
				s.find(p.Dir() + "/" + name)
			}
		}
	}
	return s.places
}

// find returns the real paths of a usual name.
func (s *search) find(name string) []string {
	paths, known := s.found[name]
	if known {
		return paths
	}
	cut := strings.LastIndexByte(name, '/')
	for _, dir := range s.find(name[:cut]) {
		paths = s.add(paths, name, s.resolve(dir, name[cut+1:]), path.Join(dir, name[cut:]))
	}
	s.found[name] = s.addMoved(paths, name)
	return s.found[name]
}

// addMoved adds the folders that variables put in the place of a name. Each is
// also a place as it is spelled, since it appears so in the agent's commands.
func (s *search) addMoved(paths []string, name string) []string {
	for _, dir := range s.moved[name] {
		before := len(paths)
		paths = s.add(paths, name, s.resolve("/", dir), "")
		if len(paths) > before && paths[before] != dir {
			s.places = append(s.places, sensor.Place{Name: name, Path: dir})
		}
	}
	return paths
}

// add adds a real path of a name to paths. It is a place if it is not the one expected.
func (s *search) add(paths []string, name, found, expected string) []string {
	if slices.Contains(paths, found) {
		return paths
	}
	if found != expected {
		s.places = append(s.places, sensor.Place{Name: name, Path: found})
	}
	return append(paths, found)
}
