package tail

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tracekit/internal/glob"
	"tracekit/transcript"
)

const (
	// StampLag is how far behind the clock the stamp of a file may be.
	StampLag = 20 * time.Millisecond
	// maxMoves bounds the folders that launches add to a home.
	maxMoves = 256
)

// A move says that an agent keeps one folder of the home somewhere else.
type move struct {
	agent *transcript.Agent
	// usual is relative to the home, and is "." for all of it.
	usual, dir string
}

// Launched has the next Sync read what applies to an agent that has started:
// its project's configuration, and the folders that its environment moves.
func (t *Tailer) Launched(l Launch) {
	t.AddProject(l.Cwd)
	i := slices.IndexFunc(t.agents, func(a *transcript.Agent) bool { return a.Name == l.Agent })
	if i < 0 || len(t.homes) == 0 {
		return
	}
	t.launchedWith(t.homes[0], t.agents[i], l)
	h, outer := t.homes[0], t.found
	t.found = map[string]*rule{}
	for _, m := range movesOf(t.agents[i], l) {
		if len(h.moves) < maxMoves && !slices.Contains(h.moves, m) && !h.reaches(m) {
			h.moves = append(h.moves, m)
			t.addMove(h, m)
		}
	}
	for path := range t.found {
		if t.files[stem(path)] != nil { // it is known by a usual name
			delete(t.found, path)
		}
	}
	since := l.Time.Add(-StampLag)
	if since.Before(t.opts.Since) {
		since = t.opts.Since
	}
	t.noteBacklog(since)
	t.skipOldSnapshots(since)
	maps.Copy(t.found, outer)
}

func movesOf(a *transcript.Agent, l Launch) (moves []move) {
	for _, assignment := range l.Env {
		name, dir, _ := strings.Cut(assignment, "=")
		usual, inHome := strings.CutPrefix(a.Moves[name], "~")
		if dir == "" || !inHome && name != "HOME" {
			continue
		}
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(cmp.Or(l.Cwd, "/"), dir)
		}
		moves = append(moves, move{a, filepath.Join(".", usual), filepath.Clean(dir)})
	}
	return moves
}

// reaches reports whether the usual name of a moved folder leads to it anyway.
func (h *home) reaches(m move) bool {
	usual, _ := newLinks().resolve(h, filepath.Join(h.dir, m.usual))
	moved, _ := newLinks().resolve(h, m.dir)
	return usual == moved
}

// addMove adds the agent's rules for what lies in the moved folder.
func (t *Tailer) addMove(h *home, m move) {
	files := &m.agent.Files
	for as, patterns := range [...][]string{
		asTranscript: files.Transcripts, asSettings: files.Configuration(), asSnapshot: files.Snapshots,
	} {
		for _, pattern := range inHome(patterns) {
			for _, choice := range expandBraces(pattern) {
				if rest, err := filepath.Rel(m.usual, choice); err == nil && filepath.IsLocal(rest) {
					t.addAbsolute(rule{role: role(as), agent: m.agent, home: h}, glob.Quote(m.dir)+"/"+rest)
				}
			}
		}
	}
}
