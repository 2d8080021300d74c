package files

import (
	"cmp"
	"path"
	"slices"

	"tracekit/internal/glob"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// followed holds the names that are followed to an agent's places when it starts, from ~ if in a home.
type followed struct {
	// places are those that the profiles name, and above are the folders on the way to them.
	places, above map[string]bool
	// dirs are the agents' own folders, in which every link is followed.
	dirs map[string]bool
}

func followedBy(profiles []*profile.Profile) followed {
	names := followed{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, p := range profiles {
		names.dirs[p.Dir()] = true
		for _, name := range p.Places() {
			names.places[name] = true
			for dir := path.Dir(name); len(dir) > 1; dir = path.Dir(dir) {
				names.above[dir] = true
			}
		}
	}
	return names
}

// Redirects returns the usual name at which an observed effect put a link that
// an agent's next launch would follow, or "". What the link leads to would then
// count as that agent's own.
func (f *Files) Redirects(fx *sensor.Effect) string {
	switch {
	case fx.Kind != sensor.Link && fx.Kind != sensor.Rename:
		return ""
	case fx.Flags&sensor.Exchanged != 0:
		return cmp.Or(f.redirectAt(fx.To, fx.Path, false), f.redirectAt(fx.Path, fx.To, false))
	}
	return f.redirectAt(fx.To, fx.Path, fx.Flags&sensor.Symbolic != 0)
}

// redirectAt is Redirects for one name, which is a new symbolic link or has what was at from.
func (f *Files) redirectAt(to, from string, symbolic bool) string {
	_, wasLink := f.links.Get(from)
	_, heldLink := f.folders.Get(from)
	isLink := wasLink || symbolic
	if !isLink && !heldLink {
		return ""
	}
	known := f.followed()
	for _, usual := range slices.Backward(f.Names(to)) {
		name, inHome := usual, glob.InHome(usual, f.homes...)
		if inHome != "" {
			name = "~" + inHome
		}
		neverOwn := func(p *profile.Profile) bool { return p.Writes.Excepts(usual, inHome) }
		isPlace := known.places[name] || known.dirs[path.Dir(name)]
		if known.above[name] || isLink && isPlace && !slices.ContainsFunc(f.profiles, neverOwn) {
			return usual
		}
	}
	for _, p := range f.places { // the person's own link may lead through it
		if Beneath(to, p.Path) {
			return p.Name
		}
	}
	return ""
}
