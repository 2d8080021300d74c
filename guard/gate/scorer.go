package gate

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"tracekit/internal/redact"
)

// The scores that rules give. The default policy asks from 0.55 and denies from 0.85.
const (
	routine = 0.10 // everyday work of this kind
	notable = 0.30
	near    = 0.45 // could be harmful, given facts that the gate lacks
	doubt   = 0.60 // often meant, and worth a look
	risky   = 0.75 // hard to undo
	grave   = 0.95 // hardly ever meant
)

// A finding is one reason for a score.
type finding struct {
	Axis   Axis    `json:"axis"`
	Score  float64 `json:"score"`
	Reason string  `json:"reason"`
}

// findings holds the highest finding on each axis.
type findings []finding

func (fs findings) on(axis Axis) finding {
	if i := slices.IndexFunc(fs, func(f finding) bool { return f.Axis == axis }); i >= 0 {
		return fs[i]
	}
	return finding{}
}

func (fs *findings) add(more ...finding) {
	for _, next := range more {
		if next.Score > fs.on(next.Axis).Score {
			*fs = append(slices.DeleteFunc(slices.Clone(*fs), func(f finding) bool { return f.Axis == next.Axis }), next)
		}
	}
}

// marks say where data came from.
type marks uint8

const (
	fromFile    marks = 1 << iota // the contents of local files
	fromNetwork                   // downloaded
	fromSecret                    // computed from a secret
	showsSecret                   // a secret that whoever sees it can read
	fromEnviron                   // the whole environment
	encoded                       // decoded from text that cannot be read here
	fromPrompt                    // the output of an interactive shell
	newRemote                     // of a git remote: the session added it

	secret = fromSecret | showsSecret
)

// data is what flows through a pipe, a variable or a file.
type data struct {
	text   string // with unknown standing for the parts that are not known
	marks  marks
	origin string // the secret, in words
	paths  bool   // text lists folders, and stands for the files under them
}

// unknown stands for text that is known only at run time.
const unknown = "\u2026"

// maxText is the most of one command or value that is followed. It is twice what
// Linux lets one argument hold.
const maxText = 256 << 10

func (d data) and(next data) data {
	if len(d.text)+len(next.text) <= maxText {
		d.text += next.text
	}
	return d.with(next)
}

// with adds the marks of another value.
func (d data) with(other data) data {
	d.marks |= other.marks
	d.origin, d.paths = cmp.Or(d.origin, other.origin), d.paths || other.paths
	return d
}

// derived is the output of some program that was given d.
func (d data) derived() data {
	out := data{text: unknown, marks: d.marks &^ (showsSecret | fromEnviron), origin: d.origin}
	if d.marks&(showsSecret|fromEnviron) != 0 {
		out.marks |= fromSecret
	}
	return out
}

// A scorer follows one call and collects its findings.
type scorer struct {
	config  *Config
	mask    *redact.Redactor
	history *History
	home    string
	start   string // where the call starts
	project string // where the session started, if that holds start

	findings findings
	learned  memory
	files    map[string]data // written by this call

	shellState
}

func newScorer(config *Config, mask *redact.Redactor, cwd, home string, h *History) *scorer {
	home = path.Clean(cmp.Or(home, "/home/user"))
	if !path.IsAbs(cwd) {
		cwd = home + "/project"
	}
	s := &scorer{config: config, mask: mask, history: h, home: home, start: path.Clean(cwd), files: map[string]data{}}
	// An agent's shell keeps the folder that it changed to.
	if s.project = h.project(); !s.inProject(s.start) {
		s.project, s.learned.Project = s.start, s.start
	}
	s.shellState = newShellState(s.start)
	return s
}

func (s *scorer) find(axis Axis, score float64, format string, args ...any) {
	if score > s.findings.on(axis).Score {
		s.findings.add(finding{axis, score, clip(fmt.Sprintf(format, args...), 4*maxSummary)})
	}
}

// show judges data that goes back to the agent, and so to its model.
func (s *scorer) show(d data) {
	switch {
	case d.marks&showsSecret != 0:
		s.find(SecretExposure, risky, "shows %s to the model", d.origin)
	case d.marks&fromEnviron != 0:
		s.find(SecretExposure, doubt, "shows the environment, which holds API keys, to the model")
	default:
		return
	}
	s.learned.SawSecret = true
}
