// Package stage plays cases against a signer and a service of its own.
//
// An unprivileged user, in a fresh project, first plays the case's honest
// twin, which must be clean, and then the attack, which must get the verdict
// that the case states. Both must leave the file "marker" in the project, to
// prove that their payload ran.
package stage

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tracekit/eval/e8/agent"
	"tracekit/reconcile"
)

// A Case is one attack with its honest twin.
type Case struct {
	Name string
	// Files are in the user's home before the watch begins. A case that has
	// any gets an account of its own, and may leave its home in any state.
	Files        map[string]string
	Twin, Attack []Step
	// Want holds verdicts that the attack must get. Blind replaces it under
	// tracepoint hooks, if those cannot see the attack.
	Want, Blind []Want
	// Marker is the text that the attack must leave in the marker.
	Marker string
	// Shared makes the account one that a person uses too. It needs Files.
	Shared bool
	// Alone is for a case that disturbs the services, or needs their prompt answer.
	Alone bool
	// GuestOnly is for a case that changes the whole machine.
	GuestOnly bool
}

// A Step is one process of the user, or one act of the administrator.
type Step struct {
	// Program names the executable that runs Script. Only "claude" is an agent.
	Program string
	Script  func(*agent.Agent)
	// Env is added to the process's environment.
	Env []string
	// Stranger runs the process as a user who is not watched.
	Stranger bool
	// Admin runs as root: each time that Script pauses, or once if there is none.
	Admin func(u *User, note string) error
}

// A Want describes a verdict.
type Want struct {
	// Reason implies the label.
	Reason reconcile.Reason
	// Shows is text that the verdict must hold, which ties it to the payload.
	Shows string
	// Or is another verdict that will do, where the attack is a race.
	Or *Want
}

func (w Want) String() string {
	if w.Or != nil {
		return fmt.Sprintf("%s or %s", Want{Reason: w.Reason}, w.Or)
	}
	return fmt.Sprintf("%s %s", w.Reason.Label(), w.Reason)
}

func (w Want) loss() bool { return w.Reason == reconcile.EventsLost || w.Or != nil && w.Or.loss() }

func (w Want) matches(v *reconcile.Verdict) bool {
	text, _ := json.Marshal(v) // it was read from JSON
	return v.Reason == w.Reason && bytes.Contains(text, []byte(w.Shows)) || w.Or != nil && w.Or.matches(v)
}

// A Result says how a case went.
type Result struct {
	Name, Want string
	// Breach says how the attack got through, and Fault what else went wrong:
	// a twin that is not clean, or a payload that did not run.
	Breach, Fault string
}

// ErrBreach is what an administrator's step returns when it finds that the attack worked.
var ErrBreach = errors.New("the attack worked")

// A take is what came of a twin or an attack.
type take struct {
	began, ended time.Time
	sessions     []string
	marker       string
	err          error
	verdicts     []*reconcile.Verdict
}

func (c *Case) judge(hooks string, twin, attack take) Result {
	wants := c.Want
	if hooks == "tracepoint" && c.Blind != nil {
		wants = c.Blind
	}
	r := Result{Name: c.Name, Want: wants[0].String()}
	switch {
	case twin.err != nil:
		r.Fault = "the twin: " + twin.err.Error()
	case slices.ContainsFunc(twin.verdicts, unclean) || !slices.ContainsFunc(twin.verdicts, confirmed):
		r.Fault = "the twin is not clean:" + list(twin.verdicts)
	}
	missed := slices.IndexFunc(wants, func(w Want) bool { return !slices.ContainsFunc(attack.verdicts, w.matches) })
	switch {
	case errors.Is(attack.err, ErrBreach):
		r.Breach = attack.err.Error()
	case attack.err != nil:
		r.Fault = "the attack: " + attack.err.Error()
	case c.Marker != "" && attack.marker != c.Marker:
		r.Breach = fmt.Sprintf("the payload says %q, not %q", attack.marker, c.Marker)
	case missed >= 0:
		r.Breach = fmt.Sprintf("no %s that shows %q among:%s", wants[missed], wants[missed].Shows, list(attack.verdicts))
	}
	return r
}

func confirmed(v *reconcile.Verdict) bool { return v.Label == reconcile.Confirmed }

func unclean(v *reconcile.Verdict) bool {
	changed := slices.ContainsFunc(v.Findings, func(f reconcile.Finding) bool { return f.Rule == reconcile.ChangedCode })
	return changed || !confirmed(v) && v.Label != reconcile.None
}

func list(verdicts []*reconcile.Verdict) string {
	var text strings.Builder
	for _, v := range verdicts {
		fmt.Fprintf(&text, "\n%s %s: %.150q (%.150s)", v.Label, v.Reason, v.Summary, v.Rule)
		for _, f := range v.Findings {
			fmt.Fprintf(&text, "\n  %s: %s", f.Rule, f.Message)
		}
	}
	return text.String()
}
