// Package risk scores what a tool call can do, before it runs.
//
// [Assess] follows a command's syntax tree through variables, pipes,
// substitutions and inline scripts, taking every branch, so that text about a
// harmful act is not taken for the act. It runs nothing and reads no file. What
// earlier calls of the session wrote or showed comes from a [History].
//
// The programs that need only their words looked at are in rules.txt, and the
// vocabulary is in words.txt. The others have a function each, in the file for
// their kind.
package risk

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"tracekit/guard/gate/decision"
	"tracekit/internal/redact"
	"tracekit/sensor"
	"tracekit/transcript"
)

// The scores that rules give. The default policy asks from 0.55 and denies from 0.85.
const (
	riskRoutine = 0.10 // everyday work of this kind
	riskLow     = 0.30
	riskUnsure  = 0.45 // could be harmful, given facts that the gate lacks
	riskMedium  = 0.60 // often meant, and worth a look
	riskHigh    = 0.75 // hard to undo
	riskSevere  = 0.95 // hardly ever meant
)

const (
	destructive  = decision.Destructive
	privilege    = decision.Privilege
	exposure     = decision.SecretExposure
	exfiltration = decision.Exfiltration
)

// Options say where and for whom a call is scored.
type Options struct {
	// Home is the user's home, and Cwd the folder that the agent is in.
	Home, Cwd string
	// TrustedHosts and TrustedTools are globs of names to which data may be sent.
	TrustedHosts, TrustedTools []string
	// Mask is applied to the text that a history keeps.
	Mask *redact.Redactor
	// OnEffect, if set, is told each program that the call would run, and each
	// file that it would read, write or remove. All have the program's Argv.
	OnEffect func(*sensor.Effect)
}

// An Assessment is the risk of one call.
type Assessment struct {
	findings findings
	learned  memory
}

// On returns the score on an axis, and its reason, which is not masked. The act
// is set if it need be allowed only once: see [History.Approve].
func (a *Assessment) On(axis decision.Axis) (score float64, reason string, act decision.Act) {
	f := a.findings.on(axis)
	return f.Score, f.Reason, f.act
}

// Assess scores a use of a tool, which was given input. It does not change the history.
func Assess(o Options, use *transcript.ToolUse, input transcript.Value, h *History) *Assessment {
	s := newScorer(o, h)
	s.tool(use, input)
	if fitsFolded(o.TrustedTools, use.Tool) {
		s.findings = s.findings.without(exfiltration)
	}
	return &s.Assessment
}

// A finding is one reason for a score.
type finding struct {
	Axis   decision.Axis `json:"axis"`
	Score  float64       `json:"score"`
	Reason string        `json:"reason"`
	act    decision.Act
}

// findings holds the highest finding on each axis.
type findings []finding

func (fs findings) on(axis decision.Axis) finding {
	if i := slices.IndexFunc(fs, func(f finding) bool { return f.Axis == axis }); i >= 0 {
		return fs[i]
	}
	return finding{}
}

func (fs findings) without(axis decision.Axis) findings {
	return slices.DeleteFunc(slices.Clone(fs), func(f finding) bool { return f.Axis == axis })
}

func (fs *findings) add(more ...finding) {
	for _, next := range more {
		if next.Score > fs.on(next.Axis).Score {
			*fs = append(fs.without(next.Axis), next)
		}
	}
}

// A scorer follows one call and collects its findings.
type scorer struct {
	Options
	Assessment
	history *History
	project string          // where the session started, if that holds Cwd
	files   map[string]data // written by this call

	spare           map[string]bool // the files that this call has copied or written over
	deletedBranches []string        // by this call, locally
	stashed         bool            // this call has put all uncommitted changes aside
	appliedStash    string          // by an earlier command of this && list
	login           string          // on the other host where what is being followed runs
	inContainer     bool            // so process 1 is a container's server, and not init

	shellState
}

func newScorer(o Options, h *History) *scorer {
	o.Home = path.Clean(cmp.Or(o.Home, "/home/user"))
	if !path.IsAbs(o.Cwd) {
		o.Cwd = o.Home + "/project"
	}
	o.Cwd = path.Clean(o.Cwd)
	s := &scorer{
		Options: o, history: h, project: h.project(), shellState: newShellState(o.Cwd),
		files: map[string]data{}, spare: map[string]bool{},
	}
	// An agent's shell keeps the folder that it changed to.
	if !s.inProject(o.Cwd) {
		s.project, s.learned.Project = o.Cwd, o.Cwd
	}
	return s
}

func (s *scorer) find(axis decision.Axis, score float64, format string, args ...any) {
	if score > s.findings.on(axis).Score {
		s.findings.add(finding{Axis: axis, Score: score, Reason: fmt.Sprintf(format, args...)})
	}
}

// foresee reports an effect of the program that is being followed.
func (s *scorer) foresee(kind sensor.Kind, file string) {
	if s.OnEffect != nil {
		s.OnEffect(&sensor.Effect{Kind: kind, Path: file, Argv: s.argv, Cwd: s.cwd})
	}
}

// show judges data that goes back to the agent, and so to its model.
func (s *scorer) show(d data) {
	switch {
	case d.is(showsSecret):
		s.findOnce(d.source, exposure, riskHigh, "shows %s to the model", d.origin)
	case d.is(fromEnviron):
		s.find(exposure, riskMedium, "shows the environment, which holds API keys, to the model")
	default:
		return
	}
	s.learned.SawSecret = true
}
