package places

import (
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/internal/record"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// maxStored bounds the homes and the folders that transcripts were found in.
const maxStored = 64

// Stored adds views to a log that has none, such as another sensor's. It learns
// them from where the transcripts were found. The zero value knows of none.
type Stored struct {
	// homes are here, and may be copies. folders hold transcripts and lie in no home.
	homes, folders []found
}

type found struct{ agent, dir string }

// Opened takes the news of a transcript.
func (s *Stored) Opened(e *transcript.Entry, profiles []*profile.Profile) {
	note := func(list []found, dir string) []found {
		if f := (found{e.Agent, dir}); dir != "" && len(list) < maxStored && !slices.Contains(list, f) {
			return append(list, f)
		}
		return list
	}
	if home, ok := strings.CutSuffix(e.File, "/"+e.Rel); ok {
		s.homes = note(s.homes, home)
		return
	}
	for _, p := range profiles {
		own, inHome := strings.CutPrefix(p.Dir(), "~")
		for i := strings.LastIndexByte(e.File, '/'); p.Name == e.Agent && inHome && i > 0; {
			if p.Transcripts.Match("", own+e.File[i:]) {
				s.folders = note(s.folders, tree{}.resolve("/", e.File[:i]))
				return
			}
			i = strings.LastIndexByte(e.File[:i], '/')
		}
	}
}

// Amend gives an agent's Exec or Running a view, if it has none and needs one.
func (s *Stored) Amend(e *sensor.Effect, profiles []*profile.Profile, users []record.User) {
	if e.Kind != sensor.Exec && e.Kind != sensor.Running || e.View != nil {
		return
	}
	p := profile.Recognise(profiles, e)
	if p == nil {
		return
	}
	view := new(sensor.View)
	view.Home, _ = glob.SplitHome(e.Cwd)
	for _, user := range users {
		if user.Home != "" && (user.UID == e.UID || len(users) == 1) {
			view.Home = user.Home
		}
	}
	for _, home := range s.homes {
		if home.agent == p.Name && view.Home != "" {
			view.Folders = append(view.Folders, treeOf(home.dir, view.Home).folders(p, view.Home, nil, "")...)
		}
	}
	for _, folder := range s.folders {
		if folder.agent == p.Name && !glob.Within(e.Cwd, folder.dir) { // a loose file may lie in the project
			view.Folders = append(view.Folders, sensor.Place{Name: p.Dir(), Path: folder.dir})
		}
	}
	if view.Folders != nil {
		e.View = view
	}
}

// treeOf returns the tree of a home that is now at dir. Of a copy, nothing else is known.
func treeOf(dir, home string) tree {
	if dir == home {
		return tree{}
	}
	return tree{root: dir, home: home}
}
