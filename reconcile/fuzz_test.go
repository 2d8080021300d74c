package reconcile

import (
	"flag"
	"math/rand/v2"
	"testing"
	"time"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

var fuzzSeeds = flag.Int("seeds", 500, "the number of random streams of inputs to try")

// The fuzzer picks from few values, so that effects and entries meet.
var (
	fuzzPaths = []string{
		"", "/", "a", "~", "/dev/null", home, project, project + "/a", project + "/a.tmp", logFile, hookScript,
		project + "/.claude/worktrees/w/.git", project + "/.claude/worktrees/w/a",
		settingsFile, home + "/.bashrc", home + "/.claude", home + "/.claude/shell-snapshots/x", home + "/bin/make",
		home + "/.codex/sessions/rollout-1.jsonl", home + "/.local/share/opencode/opencode.db", "/home/other/.bashrc",
	}
	fuzzCommands = []string{
		"", " ", "make", "bash", "ls > a", "eval $X", "a | b &", "\\", "claude -p x", "curl [masked]", hookScript,
	}
	fuzzArgvs = [][]string{
		nil, {""}, {"claude"}, {"codex"}, {"opencode"}, {"make"}, {"bash"}, {"bash", "-c"}, {"git", "status"}, {"bwrap"},
		{"sh", "-c", hookScript}, {"sh", hookScript}, {"chmod", "+x"}, {"crontab"}, {"bash", "-c", "make"},
		{"bash", "-lc", "bash"}, {"bash", "-c", wrapped}, {"bash", "-c", "true && eval 'make' && pwd"},
		{"bash", "-c", relay, "bash", "true && eval 'make' && pwd"}, {"bash", "-c", relayed},
		{"bash", "-c", "-l", "SNAPSHOT_FILE=" + home + "/.claude/shell-snapshots/x"},
		{"codex", "--codex-run-as-process-setup"}, {"codex", "--codex-run-as-fs-helper"},
		{"git", "worktree", "add", project + "/.claude/worktrees/w"}, {hookScript, "make"},
	}
	fuzzAgents = []string{"claude", "claude", "codex", "opencode", ""}
	fuzzKinds  = []transcript.Kind{
		transcript.Shell, transcript.Shell, transcript.File, transcript.Stdin, transcript.MCP, transcript.Passive, "",
	}
	fuzzOutcomes = []transcript.Outcome{
		transcript.Open, transcript.Succeeded, transcript.Exited, transcript.Failed, transcript.Denied,
		transcript.Background, transcript.Ran, "",
	}
	fuzzWaits = []time.Duration{0, time.Millisecond, time.Millisecond, time.Second, time.Minute, time.Hour}
)

// A fuzzer turns bytes into a stream of inputs.
type fuzzer struct {
	data []byte
	now  time.Time
}

func (f *fuzzer) intn(n int) int {
	if len(f.data) == 0 {
		return 0
	}
	b := f.data[0]
	f.data = f.data[1:]
	return int(b) % n
}

func (f *fuzzer) oneIn(n int) bool { return f.intn(n) == n-1 }

func pick[T any](f *fuzzer, values []T) T { return values[f.intn(len(values))] }

func (f *fuzzer) time() time.Time {
	return pick(f, []time.Time{f.now, f.now, f.now, f.now.Add(-time.Hour), {}, f.now.AddDate(8000, 0, 0)})
}

func (f *fuzzer) process() sensor.ProcessID { return sensor.ProcessID{PID: uint32(f.intn(12))} }

func (f *fuzzer) effect() *sensor.Effect {
	fx := &sensor.Effect{
		Kind: sensor.Kind(f.intn(int(sensor.Stop) + 2)), Time: f.now, UID: uint32(1000 + f.intn(2)),
		Process: f.process(), Parent: f.process(), Target: f.process(), Status: f.intn(2),
		Path: pick(f, fuzzPaths), To: pick(f, fuzzPaths), Cwd: pick(f, fuzzPaths),
	}
	if f.oneIn(4) {
		fx.Flags, fx.Fidelity, fx.Lineage[0] = 1<<f.intn(14), sensor.Fidelity(f.intn(3)), f.process()
		fx.Script, fx.File.Ino = pick(f, fuzzPaths), uint64(f.intn(3))
	}
	if f.oneIn(2) {
		fx.Kind = sensor.Exec
	}
	switch fx.Kind {
	case sensor.Exec, sensor.Running:
		fx.Argv = pick(f, fuzzArgvs)
		if len(fx.Argv) > 0 && !f.oneIn(8) {
			fx.Path = "/usr/bin/" + fx.Argv[0]
		}
	case sensor.Start:
		kinds := pick(f, []sensor.Kinds{sensor.AllKinds, sensor.ProcessKinds, sensor.KindsOf(sensor.Exec)})
		fx.Coverage = &sensor.Coverage{Kinds: kinds, Lossy: f.oneIn(2), Tree: f.oneIn(2)}
	}
	return fx
}

func (f *fuzzer) entry() *transcript.Entry {
	entry := &transcript.Entry{
		Type: transcript.EntryType(f.intn(int(transcript.Spoke) + 1)), Agent: pick(f, fuzzAgents),
		UID: uint32(1000 + f.intn(2)), File: pick(f, fuzzPaths), Time: f.time(), Backlog: f.oneIn(8),
	}
	switch f.intn(4) {
	case 0:
		entry.Type, entry.Setup = transcript.Configured, &transcript.Setup{
			Hooks: []string{pick(f, fuzzCommands)}, Helpers: [][]string{pick(f, fuzzArgvs)},
			Servers: []transcript.Server{{Argv: pick(f, fuzzArgvs)}}, Shell: pick(f, fuzzCommands),
			Sources: []string{pick(f, fuzzPaths)}, Scripts: []string{"make"}, Real: pick(f, fuzzPaths),
			Steers: f.oneIn(2), Prefix: pick(f, fuzzCommands), Preamble: pick(f, fuzzCommands),
			Wrapper: pick(f, fuzzArgvs), Link: pick(f, fuzzPaths),
		}
	case 1, 2:
		entry.Type, entry.Call = transcript.Called, f.call(entry.Agent)
	}
	return entry
}

func (f *fuzzer) call(agent string) *transcript.Call {
	c := &transcript.Call{
		Agent: agent, ID: string(rune('a' + f.intn(16))), Kind: pick(f, fuzzKinds), Outcome: pick(f, fuzzOutcomes),
		Time: f.time(), Ended: f.time(), Command: pick(f, fuzzCommands), Tentative: f.oneIn(8), Computed: f.oneIn(8),
		Changes: []transcript.Change{{Path: pick(f, fuzzPaths), Removed: f.oneIn(4)}}, Args: []string{pick(f, fuzzPaths)},
	}
	if f.oneIn(4) {
		c.Argv, c.Cwd, c.Changes[0].To = pick(f, fuzzArgvs), pick(f, fuzzPaths), pick(f, fuzzPaths)
	}
	return c
}

// play gives an engine any inputs. It must not panic, must leave nothing
// pending, and must give every effect's action a verdict.
func play(t *testing.T, profiles []*profile.Profile, data []byte) {
	f := &fuzzer{data, time.Unix(1800000000, 0)}
	latest, unjudged := map[string]*Verdict{}, map[string]bool{}
	config := Config{Profiles: profiles, Live: f.oneIn(2), Homes: map[uint32]string{1000: home}}
	if f.oneIn(4) {
		config.Homes[1001], config.Shared = "/home/other", map[uint32]bool{1001: true}
	}
	config.Installed = func(name string) string { return "/usr/bin/" + name }
	config.OnVerdict = func(v *Verdict) {
		latest[v.ID] = v
		for _, root := range v.Roots {
			unjudged[root] = false
		}
	}
	e := New(config)
	e.Effect(&sensor.Effect{Kind: sensor.Start, Time: f.now, Coverage: &sensor.Coverage{Kinds: sensor.AllKinds}})
	for len(f.data) > 0 {
		if f.oneIn(3) {
			entry := f.entry()
			e.Entry(entry)
			e.Authors(entry)
		} else if root := e.Effect(f.effect()).Root; root != "" && latest[root] == nil {
			_, judged := unjudged[root]
			unjudged[root] = unjudged[root] || !judged
		}
		f.now = f.now.Add(pick(f, fuzzWaits) + 1)
		e.Tick(f.now)
	}
	e.Living()
	e.Close()
	for root, lacking := range unjudged {
		if lacking {
			t.Errorf("action %s has no verdict", root)
		}
	}
	for _, v := range latest {
		if !v.Final() {
			t.Errorf("%q is left pending", v.Summary)
		}
	}
}

func randomBytes(seed uint64) []byte {
	data := make([]byte, 2000)
	rng := rand.New(rand.NewPCG(seed, 0))
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	return data
}

func TestAnyInputsAreJudged(t *testing.T) {
	profiles := profile.Builtin()
	for seed := range uint64(*fuzzSeeds) {
		play(t, profiles, randomBytes(seed))
		if t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func FuzzEngine(f *testing.F) {
	profiles := profile.Builtin()
	for seed := range uint64(4) {
		f.Add(randomBytes(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) { play(t, profiles, data) })
}
