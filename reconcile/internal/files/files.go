// Package files says what a path means to one user: whether it lies in a home,
// which of a profile's patterns cover it, where it led at a time, and whether it
// is a sandbox's mount stub. All matching of a profile's paths goes through it.
package files

import (
	"cmp"
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/internal/recent"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

const (
	// maxFiles bounds the links and the mount stubs. Those that are forgotten explain nothing.
	maxFiles = 1 << 14
	maxHomes = 1 << 7
)

// Files is one user's view of the file system.
type Files struct {
	profiles []*profile.Profile
	homes    []string
	// othersHomes are those of the other watched users.
	othersHomes []string

	links recent.Map[string, link]
	stubs recent.Map[string, *mountStub]
	// folders are those above the links and the stubs.
	folders recent.Map[string, *folder]
}

// New returns the view of a user whose home may be unknown.
func New(profiles []*profile.Profile, home string, othersHomes []string) *Files {
	f := &Files{profiles: profiles, othersHomes: othersHomes}
	f.AddHome(home)
	return f
}

// Observe takes every file effect of the user, before anything is asked of it.
func (f *Files) Observe(fx *sensor.Effect) {
	f.trackStubs(fx)
	f.trackNames(fx)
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

// InHome returns what follows a home in path, with its leading slash, or "".
func (f *Files) InHome(path string) string { return glob.InHome(path, f.homes...) }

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

// Matches reports whether the patterns cover a file.
func (f *Files) Matches(patterns profile.Paths, path string) bool {
	return len(patterns) > 0 && patterns.Match(path, f.InHome(path))
}

// Allows reports whether the patterns cover every file that an effect changed,
// or the effect only makes a folder on the way to them.
func (f *Files) Allows(patterns profile.Paths, fx *sensor.Effect) bool {
	switch fx.Kind {
	case sensor.Mkdir:
		return f.Matches(patterns, fx.Path) || patterns.Leads(fx.Path, f.InHome(fx.Path))
	case sensor.Link:
		return f.Matches(patterns, fx.To) && (fx.Flags&sensor.Symbolic != 0 || f.Matches(patterns, fx.Path))
	case sensor.Rename:
		return f.Matches(patterns, fx.To) && f.Matches(patterns, fx.Path)
	}
	return f.Matches(patterns, fx.Path)
}

// IsTranscript reports whether path is where some agent keeps a transcript.
func (f *Files) IsTranscript(path string) bool {
	inHome := f.InHome(path)
	for _, p := range f.profiles {
		if p.Transcripts.Match(path, inHome) {
			return true
		}
	}
	return false
}

// IsSetup reports whether path is where some agent or shell keeps what it is to run.
func (f *Files) IsSetup(path string) bool {
	inHome := f.InHome(path)
	for _, p := range f.profiles {
		if p.Setup.Match(path, inHome) || p.Startup.Match(path, inHome) {
			return true
		}
	}
	return false
}

// IsOwn reports whether a change is within the own files of an agent that works in cwd.
func (f *Files) IsOwn(p *profile.Profile, cwd string, fx *sensor.Effect) bool {
	isFolder := fx.Kind == sensor.Mkdir || fx.Kind == sensor.Unlink && fx.Flags&sensor.Dir != 0
	switch {
	case fx.Kind == sensor.Write && fx.Flags&sensor.Deleted != 0:
		return true // the file has no name, and giving it one would be another effect
	case f.Allows(p.Writes, fx) && !f.isProjects(p, cwd, Target(fx)):
		return true
	case fx.Kind == sensor.Unlink && (f.RemovesStub(fx) || f.Allows(p.Removes, fx)):
		return true
	}
	return isFolder && f.Allows(p.Folders, fx)
}

// isProjects reports whether a file looks like one of the agent's own only
// because the project itself lies in a folder that does.
func (f *Files) isProjects(p *profile.Profile, cwd, file string) bool {
	return Beneath(cwd, file) && p.Writes.Match(cwd+"/", "") && !p.Writes.Match(file[len(cwd):], f.InHome(file))
}

// Target returns the name that a file effect leaves changed.
func Target(fx *sensor.Effect) string { return cmp.Or(fx.To, fx.Path) }

// Base is path.Base for the clean paths that sources give, at less cost.
func Base(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// Beneath reports whether a file lies below a folder.
func Beneath(folder, file string) bool {
	rest, ok := strings.CutPrefix(file, strings.TrimSuffix(folder, "/"))
	return ok && strings.HasPrefix(rest, "/")
}
