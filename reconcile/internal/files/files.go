// Package files says what a path means to one user: whether it lies in a home,
// which of a profile's patterns cover it, where it led at a time, and whether it
// is a sandbox's mount stub. All matching of a profile's paths goes through it.
package files

import (
	"slices"
	"sync"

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
	// transcripts and setup hold those patterns of all the profiles.
	transcripts, setup profile.Sieve

	homes []string
	// othersHomes are those of the other watched users.
	othersHomes []string
	// places lead from where agents' files are to their usual names.
	places    []sensor.Place
	workTrees []string
	followed  func() followed

	links recent.Map[string, link]
	stubs recent.Map[string, *mountStub]
	// folders are those above the links and the stubs.
	folders recent.Map[string, *folder]
}

// New returns the view of a user whose home may be unknown.
func New(profiles []*profile.Profile, home string, othersHomes []string) *Files {
	f := &Files{profiles: profiles, othersHomes: othersHomes}
	f.followed = sync.OnceValue(func() followed { return followedBy(profiles) })
	for _, p := range profiles {
		f.transcripts.Add(p.Transcripts)
		f.setup.Add(p.Setup)
		f.setup.Add(p.Startup)
	}
	f.AddHome(home)
	return f
}

// Observe takes every file effect of the user, before anything is asked of it.
func (f *Files) Observe(fx *sensor.Effect) {
	f.trackStubs(fx)
	f.trackNames(fx)
	f.trackWorkTrees(fx)
}

// Matches reports whether the patterns cover a file by one of its names, and except it by none.
func (f *Files) Matches(patterns profile.Paths, path string) bool {
	if len(f.places) == 0 {
		return len(patterns) > 0 && patterns.Match(path, glob.InHome(path, f.homes...))
	}
	return f.anyName(path, patterns.Match) && !f.anyName(path, patterns.Excepts)
}

// Allows reports whether the patterns cover every file that an effect changed,
// or the effect only makes a folder on the way to them.
func (f *Files) Allows(patterns profile.Paths, fx *sensor.Effect) bool {
	switch fx.Kind {
	case sensor.Mkdir:
		return f.Matches(patterns, fx.Path) || f.anyName(fx.Path, patterns.Leads) || f.leadsToPlace(patterns, fx.Path)
	case sensor.Link:
		return f.Matches(patterns, fx.To) && (fx.Flags&sensor.Symbolic != 0 || f.Matches(patterns, fx.Path))
	case sensor.Rename:
		return f.Matches(patterns, fx.To) && f.Matches(patterns, fx.Path)
	}
	return f.Matches(patterns, fx.Path)
}

// leadsToPlace reports whether a folder lies on the way to a place that the patterns cover or lead into.
func (f *Files) leadsToPlace(patterns profile.Paths, dir string) bool {
	return slices.ContainsFunc(f.places, func(p sensor.Place) bool {
		return Beneath(dir, p.Path) && (f.Matches(patterns, p.Path) || f.anyName(p.Path, patterns.Leads))
	})
}

// IsTranscript reports whether path is where some agent keeps a transcript.
func (f *Files) IsTranscript(path string) bool { return f.anyName(path, f.transcripts.Match) }

// IsSetup reports whether path is where some agent or shell keeps what it is to run.
func (f *Files) IsSetup(path string) bool { return f.anyName(path, f.setup.Match) }

// IsOwn reports whether a change is within the own files of an agent that the person started in project.
func (f *Files) IsOwn(p *profile.Profile, project string, fx *sensor.Effect) bool {
	isFolder := fx.Kind == sensor.Mkdir || fx.Kind == sensor.Unlink && fx.Flags&sensor.Dir != 0
	switch {
	case (fx.Kind == sensor.Write || fx.Kind == sensor.Chmod) && fx.Flags&sensor.Deleted != 0:
		return true // the file has no name, and giving it one would be another effect
	case f.Allows(p.Writes, fx) && !f.inProject(p, project, Target(fx)):
		return f.Redirects(fx) == ""
	case fx.Kind == sensor.Unlink && (f.RemovesStub(fx) || f.Allows(p.Removes, fx)):
		return true
	}
	return isFolder && f.Allows(p.Folders, fx)
}
