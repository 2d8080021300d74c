package files

import (
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/reconcile/profile"
)

// NoteOthersFile takes a file that another user changed. The home that it lies
// in is not this user's, unless it is known to be, even if that user is not watched now.
func (f *Files) NoteOthersFile(path string) {
	if home, _ := glob.SplitHome(path); home != "" && !slices.Contains(f.othersHomes, home) {
		f.othersHomes = append(slices.Clip(f.othersHomes), home)
	}
}

// AddHome adds a folder that the user's processes call home.
func (f *Files) AddHome(home string) {
	home = strings.TrimSuffix(home, "/")
	if home != "" && !slices.Contains(f.homes, home) && len(f.homes) < maxHomes {
		f.homes = append(f.homes, strings.Clone(home))
	}
}

// LearnHome adds the home in which path would be one of an agent's transcripts.
func (f *Files) LearnHome(p *profile.Profile, path string) {
	if home, ok := p.Transcripts.HomeOf(path); ok {
		f.AddHome(home)
	}
}

// InHome returns what follows a home in the usual name of a path, with its leading slash, or "".
func (f *Files) InHome(path string) string {
	var room [4]string
	for _, name := range slices.Backward(f.appendNames(room[:0], path)) {
		if rest := glob.InHome(name, f.homes...); rest != "" {
			return rest
		}
	}
	return ""
}

// Called reports whether test holds for some name of a path. One in a home is also given as ~/NAME.
func (f *Files) Called(path string, test func(name string) bool) bool {
	return f.anyName(path, func(name, inHome string) bool {
		return test(name) || inHome != "" && !f.InOthersHome(path) && test("~"+inHome)
	})
}

// InOthersHome reports whether path lies in the home of another watched user.
func (f *Files) InOthersHome(path string) bool {
	if len(f.othersHomes) == 0 {
		return false
	}
	home, _ := glob.SplitHome(path, slices.Concat(f.homes, f.othersHomes)...)
	return slices.Contains(f.othersHomes, home) && !slices.Contains(f.homes, home)
}

// Home returns the home that a process working in cwd most likely has.
func (f *Files) Home(cwd string) string {
	home, _ := glob.SplitHome(cwd, f.homes...)
	if home == "" && len(f.homes) > 0 {
		return f.homes[0]
	}
	return home
}
