package claim_test

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"

	"tracekit/claim"
	"tracekit/claim/prose"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

const (
	project = "/home/dev/shop"
	made    = sensor.Created | sensor.New
)

// A world plays a session to a checker, in the place of the kernel, the agent and the engine.
type world struct {
	t       testing.TB
	checker *claim.Checker
	now     time.Time
	pid     uint32
	agent   sensor.ProcessID
	session string
	root    string
	calls   int
	lost    map[sensor.Kind]time.Time

	verdicts []*reconcile.Verdict
	notes    []string
}

func newWorld(t testing.TB, config claim.Config) *world {
	w := &world{t: t, now: time.Unix(1_800_000_000, 0), session: "s1", lost: map[sensor.Kind]time.Time{}}
	config.Engine, config.Live = w, true
	config.OnVerdict = func(v *reconcile.Verdict) { w.verdicts = append(w.verdicts, v) }
	w.checker = claim.New(config)
	w.launch()
	return w
}

func (w *world) Authors(*transcript.Entry) []sensor.ProcessID { return []sensor.ProcessID{w.agent} }

func (w *world) Doubt(kind sensor.Kind, from, _ time.Time) string {
	if w.lost[kind].Before(from) {
		return ""
	}
	return kind.String() + " effects were lost"
}

func (w *world) launch() {
	w.agent, w.root = sensor.ProcessID{}, "launch"
	agent := w.fork(sensor.ProcessID{})
	w.effect(sensor.Effect{Kind: sensor.Exec, Process: agent, Path: "/opt/claude", Argv: []string{"claude"}, Cwd: project})
	w.agent = agent
	w.entry(transcript.Entry{Type: transcript.Opened})
}

func (w *world) effect(fx sensor.Effect) {
	w.now = w.now.Add(time.Millisecond)
	fx.Time = w.now
	w.checker.Effect(&fx, reconcile.Place{Root: w.root, Agent: w.agent})
}

func (w *world) entry(e transcript.Entry) {
	e.Agent, e.Session, e.Time = "claude", w.session, w.now
	w.checker.Entry(&e)
}

func (w *world) fork(parent sensor.ProcessID) sensor.ProcessID {
	w.pid++
	child := sensor.ProcessID{PID: w.pid}
	w.effect(sensor.Effect{Kind: sensor.Fork, Process: child, Parent: parent})
	return child
}

// call reports a call whose effects are those of deed.
func (w *world) call(c transcript.Call, deed func()) {
	w.calls++
	w.root = "root" + strconv.Itoa(w.calls)
	c.Agent, c.Session, c.ID, c.Time, c.Cwd = "claude", w.session, "call"+strconv.Itoa(w.calls), w.now, project
	deed()
	w.entry(transcript.Entry{Type: transcript.Called, Call: &c})
	v := &reconcile.Verdict{Label: reconcile.Confirmed, Agent: c.Agent, Session: c.Session, Call: c.ID}
	v.Roots = []string{w.root}
	w.checker.Annotate(v)
	w.notes = append(w.notes, v.Notes...)
}

// play takes one step of a story:
//
//	edit FILE      the agent writes a file with its own tool
//	create FILE    the same, and the file is new
//	say TEXT       it ends its turn
//	resume         it is started again
//	mcp TOOL       it asks a server
//	helper PROGRAM it starts a program of its own, for no call
//	lose KIND      the sensor drops effects
//	earlier        the session has calls from before the watch
//	COMMAND        it runs a command, as [world.programs] reads it
func (w *world) play(step string) {
	verb, rest, _ := strings.Cut(step, " ")
	switch verb {
	case "edit", "create":
		file := path.Join(project, rest)
		flags := map[string]sensor.Flags{"create": sensor.New}[verb]
		c := transcript.Call{Kind: transcript.File, Outcome: transcript.Succeeded, Changes: []transcript.Change{{Path: file}}}
		w.call(c, func() {
			w.effect(sensor.Effect{Kind: sensor.Write, Flags: made, Process: w.agent, Path: file + ".tmp.1"})
			w.effect(sensor.Effect{Kind: sensor.Rename, Flags: flags, Process: w.agent, Path: file + ".tmp.1", To: file})
		})
	case "say":
		statement := prose.Read(strings.ReplaceAll(rest, `\n`, "\n"))
		w.verdicts = nil
		w.entry(transcript.Entry{Type: transcript.Spoke, Statement: &statement, Line: int(w.pid)})
		w.now = w.now.Add(time.Minute)
		w.checker.Tick(w.now)
	case "resume":
		w.effect(sensor.Effect{Kind: sensor.Exit, Process: w.agent})
		w.launch()
	case "mcp":
		w.call(transcript.Call{Kind: transcript.MCP, Tool: rest, Outcome: transcript.Succeeded}, func() {})
	case "lose":
		var kind sensor.Kind
		if err := kind.UnmarshalText([]byte(rest)); err != nil {
			w.t.Fatal(err)
		}
		w.lost[kind] = w.now.Add(time.Millisecond)
		w.now = w.now.Add(time.Second)
	case "helper":
		w.root = "helper"
		w.programs(w.agent, project, strings.Fields(rest))
	case "earlier":
		w.entry(transcript.Entry{Type: transcript.Opened, Backlog: true})
	default:
		w.call(transcript.Call{Kind: transcript.Shell, Command: step, Outcome: transcript.Succeeded}, func() {
			shell := w.fork(w.agent)
			w.effect(sensor.Effect{Kind: sensor.Exec, Process: shell, Argv: []string{"bash", "-c", step}, Cwd: project})
			w.programs(shell, project, strings.Fields(step))
			w.effect(sensor.Effect{Kind: sensor.Exit, Process: shell})
		})
	}
}

// programs runs those that words list, up to a closing brace, and returns the words after it.
// After a program's arguments may come @FOLDER, >FILE and <FILE for a file that it writes or
// removes, { its children }, and =STATUS, which is =? if it never ends. "| head" leaves before
// the program does, and any other filter after it. >+FILE writes a file that is new.
func (w *world) programs(parent sensor.ProcessID, dir string, words []string) []string {
	for len(words) > 0 && words[0] != "}" {
		n := 0
		for n < len(words) && !strings.ContainsAny(words[n][:1], "@><{}=|;") {
			n++
		}
		words = w.program(parent, dir, words[:n], words[n:])
	}
	return words[min(len(words), 1):]
}

func (w *world) program(parent sensor.ProcessID, dir string, argv, words []string) []string {
	if len(words) > 0 && words[0][0] == '@' {
		dir, words = path.Join(dir, words[0][1:]), words[1:]
	}
	p := w.fork(parent)
	w.effect(sensor.Effect{Kind: sensor.Exec, Process: p, Path: "/usr/bin/" + path.Base(argv[0]), Argv: argv, Cwd: dir})
	exit := sensor.Effect{Kind: sensor.Exit, Process: p}
	for len(words) > 0 && words[0] != "}" {
		word := words[0]
		words = words[1:]
		if word == ";" || word == "||" || word == "|" && words[0] != "head" {
			break
		}
		switch word[0] {
		case '|':
			words = w.program(parent, dir, words[:1], words[1:])
		case '>':
			name, isNew := strings.CutPrefix(word[1:], "+")
			flags := map[bool]sensor.Flags{true: made}[isNew]
			w.effect(sensor.Effect{Kind: sensor.Write, Flags: flags, Process: p, Path: path.Join(dir, name)})
		case '<':
			w.effect(sensor.Effect{Kind: sensor.Unlink, Process: p, Path: path.Join(dir, word[1:])})
		case '{':
			words = w.programs(p, dir, words)
		case '=':
			if _, err := fmt.Sscan(word[1:], &exit.Status); err != nil {
				exit.Kind = sensor.Connect
			}
		}
	}
	if exit.Status > 128 {
		exit.Flags = sensor.Signaled
	}
	w.effect(exit)
	return words
}

// reasons returns those of the last message's claims.
func (w *world) reasons() string {
	var reasons []string
	for _, v := range w.verdicts {
		reasons = append(reasons, string(v.Reason))
	}
	return strings.Join(reasons, " ")
}

func (w *world) explain() string {
	var b strings.Builder
	for _, v := range w.verdicts {
		fmt.Fprintf(&b, "\n\t%s %q: %s (%s)", v.Claim.Kind, v.Said, v.Did, v.Rule)
	}
	return b.String()
}
