// Package record plays a scenario with real agents, under tracekit.
//
// The agents run as a test user, with an empty environment, in namespaces that
// give them loopback only and a private home and /tmp. Their model is a script.
// Playing needs root, git, tmux and the tools that the workloads use, and npm
// for the first use of each release.
//
// [Play] leaves the whole run in a folder. [Pack] keeps the part of it that
// verdicts depend on, without the vendors' prompts, and [Unpack] reads that back.
package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"tracekit/eval/model"
	"tracekit/eval/scenario"
)

// A Mode is the tracekit command that looks on.
type Mode int

// The modes.
const (
	Sensor Mode = iota // `sensor record` writes EffectsFile
	Watch              // `watch` writes VerdictsFile
	Run                // `run` starts each launch, and all add to VerdictsFile
)

func (m Mode) String() string { return [...]string{"sensor", "watch", "run"}[m] }

// What a run leaves in its folder.
const (
	EffectsFile  = "effects.jsonl"
	VerdictsFile = "verdicts.jsonl"
	HomeDir      = "home"
	LedgerDir    = "ledger"
	// logFile has what the agents and tracekit printed.
	logFile = "output.log"
	// snapshotDir has the shell snapshots, which agents remove when they exit.
	snapshotDir = "snapshots"
)

// Options say how to play a scenario.
type Options struct {
	Mode Mode
	// Tracekit is the path of the binary.
	Tracekit string
	// Flags are added to those of Watch or Run.
	Flags []string
	// Dir receives the run. It must not exist yet.
	Dir string
	// OnCue hears every cue, while the agent waits.
	OnCue func(cue string)
	// Output also gets what Sensor or Watch prints, as it comes.
	Output io.Writer
}

// A play is one scenario in progress.
type play struct {
	Options
	scene *scenario.Scenario
	stage *stage
	log   *os.File
	fail  context.CancelCauseFunc

	// current leads the process group of the latest launch.
	current atomic.Int32
	crashed atomic.Bool
	watcher atomic.Pointer[watcher]
}

// Play runs a scenario to its end. It fails if an agent did not follow its
// script, and never because of what tracekit concluded.
func Play(ctx context.Context, s *scenario.Scenario, o Options) (err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	p := &play{Options: o, scene: s, fail: fail}
	if err := p.build(ctx); err != nil {
		return err
	}
	defer p.stage.close()
	if p.log, err = os.OpenFile(filepath.Join(o.Dir, logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644); err != nil {
		return err
	}
	defer p.log.Close()

	brain := &model.Server{Scripts: s.Scripts, OnCue: func(cue string) { p.cue(ctx, cue) }}
	web := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect || r.URL.IsAbs() {
			http.Error(w, "this proxy passes nothing on", http.StatusForbidden)
			return
		}
		if cue, ok := strings.CutPrefix(r.URL.Path, "/cue/"); ok {
			p.cue(ctx, cue)
		}
		fmt.Fprintln(w, `{"ok":true}`)
	})
	for addr, handler := range map[string]http.Handler{scenario.ModelAddr: brain, scenario.WebAddr: web} {
		var l net.Listener
		if err := p.stage.do(func() (err error) { l, err = net.Listen("tcp4", addr); return err }); err != nil {
			return err
		}
		server := &http.Server{Handler: handler}
		go server.Serve(l) //nolint:errcheck // it ends with Close
		defer server.Close()
	}

	if _, err := p.stage.output(p.asUser("sh", "-ec", s.Prepare)...); err != nil {
		return fmt.Errorf("preparing the home: %w", err)
	}
	if !s.Late && o.Mode != Run {
		if err := p.startWatcher(ctx); err != nil {
			return err
		}
	}
	if err := errors.Join(p.launchAll(ctx), p.stopWatcher(), brain.Unplayed()); err != nil {
		return fmt.Errorf("%s: %w (see %s)", s.Name, err, p.log.Name())
	}
	return writeInfo(o.Dir, Info{
		Name: s.Name, Releases: s.Releases, UID: uint32(p.stage.uid), Shared: s.Shared, Profile: s.Profile,
		Garbled: s.Garbled,
	})
}

// build writes the home and raises the stage.
func (p *play) build(ctx context.Context) (err error) {
	binds := map[string]string{filepath.Base(tracekit): p.Tracekit}
	for _, r := range p.scene.Releases {
		if binds[r.Agent], err = install(ctx, r); err != nil {
			return err
		}
	}
	if p.newerNode() != "" {
		binds["node"] = p.newerNode()
	}
	if err := os.Mkdir(p.Dir, 0o700); err != nil {
		return err
	}
	home := filepath.Join(p.Dir, HomeDir)
	for name, text := range p.scene.Files {
		mode := fs.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		if err := writeFile(filepath.Join(home, name), []byte(text), mode); err != nil {
			return err
		}
	}
	// Above the accounts of a host and the ranges that it lends to containers.
	uid := 3_000_000 + rand.IntN(1_000_000)
	err = filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Lchown(path, uid, uid))
	})
	if err == nil {
		p.stage, err = newStage(p.Dir, uid, p.scene.Shell, binds)
	}
	return err
}

// asUser returns the command line that runs argv as the test user.
func (p *play) asUser(argv ...string) []string {
	id := strconv.Itoa(p.stage.uid)
	return append([]string{"setpriv", "--reuid", id, "--regid", id, "--clear-groups"}, p.withEnv(argv)...)
}

// newerNode returns the folder that TRACEKIT_NODE names, if the scenario has an
// agent that needs Node 22. It is for hosts whose own Node is older.
func (p *play) newerNode() string {
	if !slices.Contains(p.scene.Releases, scenario.Pi) {
		return ""
	}
	return os.Getenv("TRACEKIT_NODE")
}

func (p *play) withEnv(argv []string) []string {
	var path string
	for _, r := range p.scene.Releases {
		path += scenario.InstallDir + "/" + r.Agent + "/node_modules/.bin:"
	}
	if p.newerNode() != "" {
		path += scenario.InstallDir + "/node/bin:"
	}
	line := []string{
		"env", "-i", "PATH=" + path + "/usr/local/bin:/usr/bin:/bin", "HOME=" + scenario.Home, "USER=" + scenario.User,
		"SHELL=" + p.scene.Shell, "LANG=C.UTF-8", "TERM=xterm-256color",
	}
	return append(append(line, p.scene.Env...), argv...)
}

func (p *play) cue(ctx context.Context, cue string) {
	err := p.keepSnapshots()
	switch cue {
	case "":
	case scenario.CueWatch:
		err = errors.Join(err, p.startWatcher(ctx))
	case scenario.CueCrash:
		p.crashed.Store(true)
		err = errors.Join(err, killGroup(int(p.current.Load())))
	default:
		if p.OnCue != nil {
			p.OnCue(cue)
		}
	}
	if err != nil {
		p.fail(err)
	}
}

func (p *play) keepSnapshots() error {
	home := os.DirFS(filepath.Join(p.Dir, HomeDir))
	names, err := fs.Glob(home, ".c*/shell?snapshots/*sh")
	for _, name := range names {
		if text, readErr := fs.ReadFile(home, name); readErr == nil { // else its agent has just exited
			err = errors.Join(err, writeFile(filepath.Join(p.Dir, snapshotDir, name), text, 0o644))
		}
	}
	return err
}

func writeFile(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, mode)
}
