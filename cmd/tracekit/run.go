package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tracekit/internal/launch"
	"tracekit/pipeline"
	"tracekit/report"
	"tracekit/sensor"
	"tracekit/sensor/kernel"
)

func init() { commands = append(commands, newRunCommand) }

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [--user U] -- CMD...",
		Short: "Watch one command's process tree, then report",
		Long: `Run a command, watch every process that descends from it, and set what they did
against the transcripts that they wrote. The command keeps the terminal, its
signals and the environment, so an interactive agent works as usual.

The report goes to standard error when the command has ended, so standard output
is the command's alone. With --json and no -o, standard output is the verdicts'
alone, and the command's goes to standard error.

Processes that outlive the command are watched for --wait longer. Any that still
run then are named and left running, unwatched.

Exit status: 0 clean; 1 a GAP; 2 could not do the job; 3 no GAP, but something
UNEVALUABLE or nothing to reconcile; 4 clean, but the command failed.`,
		Example: `  sudo tracekit run -- claude
  sudo tracekit run --user ci --json -o verdicts.jsonl --ledger ledger -- codex exec 'fix the tests'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the command to watch, as in: sudo tracekit run -- claude")
			}
			return nil
		},
	}
	cmd.Flags().SetInterspersed(false)
	user := addUserFlags(cmd, "run CMD as `U`, a name or a number (default: whoever called sudo)")
	output, ci, ledger, judge := addOutputFlags(cmd), addCIFlags(cmd), addLedgerFlag(cmd), addJudgeFlags(cmd)
	wait := cmd.Flags().Duration("wait", time.Second, "how long to watch processes that outlive CMD")
	cmd.RunE = func(_ *cobra.Command, argv []string) error {
		account, err := user.account()
		if err != nil {
			return err
		}
		options, err := judge.options("run")
		if err != nil {
			return err
		}
		command, stream := account.Command(argv...), os.Stderr
		if output.path == "-" || output.json && output.path == "" {
			command.Stdout, stream = os.Stderr, os.Stdout
		}
		if home := homeIn(agentEnv(command)); user.home == "" && home != "" && (home != os.Getenv("HOME") || int(account.UID) == os.Getuid()) {
			account.Home = home
		}
		w, err := output.openOr(stream, os.O_TRUNC)
		if err != nil {
			return err
		}
		out := report.NewOutput(w, output.json)
		options.OnVerdict, options.Taints = out.Keep, openTaints(*ledger)
		tree := treeRun{options: options, user: account, ledger: *ledger, wait: *wait, command: command, out: out}
		live, status, err := tree.run()
		if err != nil {
			return err
		}
		noteLeft(live.Left())
		if err = finish(out, w, output, ci); status != 0 {
			notice("the command ended with status %d", status)
			return cmp.Or(err, error(exitCommandFailed))
		}
		return err
	}
	return cmd
}

// A treeRun is one command under the live pipeline.
type treeRun struct {
	options pipeline.Options
	user    launch.User
	command *exec.Cmd
	ledger  string
	wait    time.Duration
	out     *report.Output
}

// run returns the finished pipeline and the command's status.
func (t treeRun) run() (live *pipeline.Live, status int, err error) {
	if t.command.Err != nil {
		return nil, 0, fmt.Errorf("%w (sudo resets PATH: give the full path, or use sudo env PATH=\"$PATH\" tracekit)", t.command.Err)
	}
	o := t.options
	o.Tree, o.Start.Command, o.Config.Users = true, t.command.Args, watched(t.user, false)
	live, err = openLive(o, t.ledger, t.user, agentEnv(t.command), &t.out.Summary)
	if err != nil {
		return nil, 0, err
	}
	done := make(chan error, 1)
	go func() { done <- live.Run(nil) }()
	status, err = launch.Run(t.command, func(command *exec.Cmd) error {
		defer relaxTimers() // only once the command has its own
		return live.Sensor.Start(command)
	})
	if err == nil {
		interrupted, stop := untilStopped()
		defer stop()
		select {
		case <-live.Emptied():
		case <-time.After(t.wait):
		case <-interrupted.Done():
		}
	}
	live.Sensor.Stop()
	return live, status, cmp.Or(err, <-done, live.Records.Close())
}

// agentEnv is the environment that says where the agent keeps its files. It
// includes assignments in the command, as in "env CODEX_HOME=DIR codex".
func agentEnv(command *exec.Cmd) []string {
	env := command.Environ()
	if filepath.Base(command.Path) != "env" {
		return env
	}
	for _, word := range command.Args[1:] {
		switch {
		case word == "-i" || word == "-":
			env = nil
		case strings.Contains(word, "="):
			env = append(env, word)
		case !strings.HasPrefix(word, "-"):
			return env
		}
	}
	return env
}

// homeIn returns the home that an environment names, or "".
func homeIn(env []string) string {
	for _, pair := range slices.Backward(env) {
		if home, ok := strings.CutPrefix(pair, "HOME="); ok && filepath.IsAbs(home) {
			return filepath.Clean(home)
		}
	}
	return ""
}

func noteLeft(left map[sensor.ProcessID][]string) {
	if len(left) == 0 {
		return
	}
	notice("still running, and no longer watched (see --wait): %d", len(left))
	ids := slices.SortedFunc(maps.Keys(left), func(a, b sensor.ProcessID) int { return cmp.Compare(a.Start, b.Start) })
	for _, id := range ids[:min(len(ids), 10)] {
		notice("  pid %d: %.100s", id.PID, strings.Join(left[id], " "))
	}
}

// openLive opens the ledger in dir and starts watching for one user.
func openLive(o pipeline.Options, dir string, user launch.User, env []string, s *report.Summary) (*pipeline.Live, error) {
	err := kernel.Permitted() // before a ledger is made for nothing
	if err == nil {
		o.Records, err = openRecords(dir)
	}
	if err != nil {
		return nil, err
	}
	o.Records.Observe(s.Record)
	live, err := pipeline.OpenLive(o, kernel.Options{}, []launch.User{user}, env)
	if err != nil {
		return nil, errors.Join(err, o.Records.Close())
	}
	live.Ready()
	return live, nil
}
