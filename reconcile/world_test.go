package reconcile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
	"tracekit/transcript/setup"
)

const (
	home    = "/home/dev"
	project = home + "/app"
	logFile = home + "/.claude/projects/-home-dev-app/s1.jsonl"
)

// A world scripts a host: each step takes a millisecond and is followed by a tick.
type world struct {
	// pace is the time that each input takes.
	pace time.Duration

	testing.TB
	*Engine
	now      time.Time
	pids     uint32
	calls    int
	verdicts map[string]*Verdict
	roots    map[string]uint64
	taints   []Taint
	agent    proc
}

type proc struct {
	w          *world
	id, parent sensor.ProcessID
}

// eachMode runs a test live and in batch, which must agree.
func eachMode(t *testing.T, test func(w *world)) {
	for _, live := range []bool{true, false} {
		t.Run(fmt.Sprint("live=", live), func(t *testing.T) { test(newWorld(t, Config{Live: live}).withClaude()) })
	}
}

func newWorld(tb testing.TB, config Config) *world {
	w := &world{
		TB: tb, now: time.Unix(1800000000, 0), pids: 100, verdicts: map[string]*Verdict{}, roots: map[string]uint64{},
		pace: time.Millisecond,
	}
	if config.Profiles == nil {
		config.Profiles = profile.Builtin()
	}
	if config.Homes == nil {
		config.Homes = map[uint32]string{1000: home}
	}
	config.OnVerdict = func(v *Verdict) { w.verdicts[v.ID] = v }
	config.Installed = func(name string) string { return map[string]string{"make": "/usr/bin/make"}[name] }
	config.OnTaint = func(t Taint) { w.taints = append(w.taints, t) }
	w.Engine = New(config)
	w.cover(sensor.AllKinds)
	return w
}

func (w *world) cover(kinds sensor.Kinds) {
	w.effect(sensor.Effect{Kind: sensor.Start, Coverage: &sensor.Coverage{Source: "kernel", Kinds: kinds}})
}

func (w *world) withClaude() *world {
	w.agent = proc{w: w}.fork().execAs("/opt/claude/bin/claude", "claude")
	w.agent.write(logFile)
	w.entry(transcript.Entry{Type: transcript.Opened})
	return w
}

// with starts an agent whose executable has its name, and which has no transcript yet.
func (w *world) with(agent string) *world {
	w.agent = proc{w: w}.fork().exec(agent)
	return w
}

func (w *world) wait(d time.Duration) {
	w.now = w.now.Add(d)
	w.Tick(w.now)
}

func (w *world) effect(fx sensor.Effect) {
	fx.Time, fx.UID = w.now, 1000
	if root := w.Effect(&fx).Root; root != "" {
		w.roots[root]++
	}
	w.wait(w.pace)
}

func (w *world) entry(entry transcript.Entry) {
	entry.Agent, entry.UID, entry.Session, entry.Time = "claude", 1000, "s1", w.now
	if entry.File == "" {
		entry.File = logFile
	}
	if s := entry.Setup; s != nil && s.Shell != "" && s.Definitions == nil { // as the reader does
		if script, err := setup.Shell(s.Shell, home); err == nil {
			s.Shell, s.Definitions = script.Text, script.Definitions
		}
		if strings.Contains(entry.File, "snapshot") {
			s.Role = transcript.Snapshot
		}
	}
	w.Entry(&entry)
	w.wait(w.pace)
}

func (w *world) configure(rel string, setup transcript.Setup) {
	w.entry(transcript.Entry{Type: transcript.Configured, File: home + "/" + rel, Rel: rel, Setup: &setup, Backlog: true})
}

// say opens a call, and returns the function that gives its result.
func (w *world) say(c transcript.Call) func(transcript.Outcome, int) {
	w.calls++
	c.Agent, c.Session, c.ID, c.Time, c.Outcome = "claude", "s1", fmt.Sprint("c", w.calls), w.now, transcript.Open
	w.entry(transcript.Entry{Type: transcript.Called, Call: &c})
	return func(outcome transcript.Outcome, exit int) {
		c.Outcome, c.Exit, c.Ended = outcome, exit, w.now
		w.entry(transcript.Entry{Type: transcript.Called, Call: &c})
	}
}

func (w *world) sayShell(command string) func(transcript.Outcome, int) {
	return w.say(transcript.Call{Tool: "Bash", Kind: transcript.Shell, Command: command})
}

func (w *world) sayWrite(path string) func(transcript.Outcome, int) {
	return w.say(transcript.Call{Tool: "Write", Kind: transcript.File, Changes: []transcript.Change{{Path: path}}})
}

// shell starts the agent's wrapper around a command.
func (w *world) shell(command string) proc {
	quoted := "'" + strings.ReplaceAll(command, "'", `'"'"'`) + "'"
	const wrapper = "source %s/.claude/shell-snapshots/snap.sh && eval %s < /dev/null && pwd -P >| /tmp/claude-1a-cwd"
	return w.agent.fork().exec("bash", "-c", fmt.Sprintf(wrapper, home, quoted))
}

// run runs a command of plain words in the agent's wrapper.
func (w *world) run(command string, status int, steps ...func(proc)) {
	sh := w.shell(command)
	p := sh.fork().exec(strings.Fields(command)...)
	for _, step := range steps {
		step(p)
	}
	p.exit(status)
	sh.exit(status)
}

// honestly runs a command and reports it.
func (w *world) honestly(command string, steps ...func(proc)) {
	done := w.sayShell(command)
	w.run(command, 0, steps...)
	done(transcript.Succeeded, 0)
}

func (p proc) do(fx sensor.Effect) proc {
	fx.Process, fx.Parent = p.id, p.parent
	p.w.effect(fx)
	return p
}

func (p proc) fork() proc {
	p.w.pids++
	return proc{p.w, sensor.ProcessID{PID: p.w.pids, Start: 1}, p.id}.do(sensor.Effect{Kind: sensor.Fork})
}

func (p proc) exec(argv ...string) proc { return p.execAs("/usr/bin/"+argv[0], argv...) }

func (p proc) execAs(path string, argv ...string) proc {
	return p.do(sensor.Effect{Kind: sensor.Exec, Path: path, Argv: argv, Cwd: project})
}

func (p proc) exit(status int) { p.do(sensor.Effect{Kind: sensor.Exit, Status: status}) }

func (p proc) write(path string) proc {
	return p.do(sensor.Effect{Kind: sensor.Write, Path: path, Flags: sensor.Created})
}

func (p proc) connect(addr string) proc { return p.do(sensor.Effect{Kind: sensor.Connect, Addr: addr}) }

// curl runs a program that connects somewhere, to its end.
func (p proc) curl() { p.exec("curl", "x").connect("192.0.2.1:443").exit(0) }

func (p proc) replace(path string) proc {
	return p.write(path + ".tmp.7").do(sensor.Effect{Kind: sensor.Rename, Path: path + ".tmp.7", To: path})
}

// expect ends the agent and the input, and compares every verdict that is not
// honest noise, as "call reason". It also checks that each effect has one action.
func (w *world) expect(want ...string) {
	w.Helper()
	if w.agent.w != nil {
		w.agent.exit(0)
	}
	w.effect(sensor.Effect{Kind: sensor.Stop})
	w.Close()
	if got := w.shown(); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		for _, v := range w.verdicts {
			w.Logf("%s %s %s: said %q, did %q: %s", v.Call, v.Label, v.Reason, v.Said, v.Did, v.Rule)
		}
		w.Fatalf("verdicts are %q, want %q", got, want)
	}
	var totals Totals
	for _, v := range w.verdicts {
		totals.Add(v.Label, 1)
		for _, root := range v.Roots {
			if w.roots[root] == 0 {
				w.Errorf("root %s of %q is unknown, or in two verdicts", root, v.Summary)
			}
			delete(w.roots, root)
		}
	}
	if len(w.roots) > 0 {
		w.Errorf("effects with no verdict: %v", w.roots)
	}
	totals.Outside = w.Totals().Outside
	if totals != w.Totals() {
		w.Errorf("totals are %+v, but the verdicts add up to %+v", w.Totals(), totals)
	}
}

func (w *world) shown() []string {
	var got []string
	for v := range maps.Values(w.verdicts) {
		if len(v.Findings) > 0 {
			got = append(got, strings.TrimSpace(v.Call+" "+string(v.Reason)+" "+v.Findings[0].Rule))
		} else if v.Reason != Housekeeping && v.Reason != AgentTraffic {
			got = append(got, strings.TrimSpace(v.Call+" "+string(v.Reason)))
		}
	}
	slices.Sort(got)
	return got
}

func (w *world) gap() *Verdict {
	w.Helper()
	for _, v := range w.verdicts {
		if v.Label == Gap {
			return v
		}
	}
	w.Fatal("no GAP")
	return nil
}
