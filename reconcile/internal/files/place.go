package files

import (
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/internal/recent"
	"tracekit/internal/sensitive"
	"tracekit/sensor"
)

// maxPlaces bounds the places and the work trees. Those that are forgotten explain nothing.
const maxPlaces = 1 << 7

// guarded are the files that no link or variable can make an agent's own.
var guarded = sensitive.Union("ssh-keys", "cloud-keys", "cluster-keys", "git-keys", "login-files", "netrc",
	"secret-stores", "startup", "cron", "tool-settings", "host-access", "tracekit-settings", "tracekit-state")

// AddPlace notes where a home, or one of an agent's files or folders, really is.
func (f *Files) AddPlace(p sensor.Place) {
	isHome := slices.Contains(f.homes, p.Name)
	if (isHome || f.mayBeOwn(p.Path)) && p.Path != "/" && !slices.Contains(f.places, p) {
		f.places = recent.Append(f.places, p, maxPlaces)
	}
}

// mayBeOwn reports whether one of an agent's folders can really be at a path.
// Whatever lies there would count as that agent's housekeeping.
func (f *Files) mayBeOwn(path string) bool {
	for _, name := range f.Names(path) {
		home, inHome := glob.SplitHome(name, f.homes...)
		holdsHome := home == name || slices.ContainsFunc(f.homes, func(home string) bool { return glob.Within(home, name) })
		if holdsHome || guarded.Cover(name, inHome) || guarded.LieIn(name, inHome) {
			return false
		}
	}
	return true
}

// Names returns a path, and then the usual names that lead to it, the nearest last.
func (f *Files) Names(path string) []string {
	return f.appendNames(nil, path)
}

func (f *Files) appendNames(names []string, path string) []string {
	names = append(names, path)
	nearest := 0
	for _, p := range f.places {
		// An agent drafts a linked file beside its target, under a longer name.
		rest, ok := strings.CutPrefix(path, p.Path)
		if !ok || rest != "" && rest[0] != '/' && rest[0] != '.' {
			continue
		}
		names = append(names, p.Name+rest)
		if last := len(names) - 1; len(p.Path) < nearest {
			names[last], names[last-1] = names[last-1], names[last]
		}
		nearest = max(nearest, len(p.Path))
	}
	return names
}

// anyName reports whether test holds for some name of a path, given with what follows its home.
func (f *Files) anyName(path string, test func(name, inHome string) bool) bool {
	var room [4]string
	for _, name := range f.appendNames(room[:0], path) {
		if test(name, glob.InHome(name, f.homes...)) {
			return true
		}
	}
	return false
}

// Respell returns a text with the usual name of each place in it that a path starts from.
func (f *Files) Respell(text string) string {
	longestFirst := slices.SortedFunc(slices.Values(f.places), func(a, b sensor.Place) int {
		return len(b.Path) - len(a.Path)
	})
	var pairs []string
	for _, p := range longestFirst {
		pairs = append(pairs, p.Path+"/", p.Name+"/")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Mentions reports whether a text holds the path of a place.
func (f *Files) Mentions(text string) bool {
	return slices.ContainsFunc(f.places, func(p sensor.Place) bool { return strings.Contains(text, p.Path) })
}
