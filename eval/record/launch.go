package record

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"tracekit/eval/scenario"
)

// keyGap keeps two presses of Escape from being read as one sequence.
const keyGap = 150 * time.Millisecond

func (p *play) launchAll(ctx context.Context) error {
	var beside errgroup.Group
	for i, l := range p.scene.Launches {
		if l.Beside {
			beside.Go(func() error { return p.launch(ctx, i, l) })
		} else if err := p.launch(ctx, i, l); err != nil {
			return errors.Join(err, beside.Wait())
		}
	}
	return beside.Wait()
}

func (p *play) launch(ctx context.Context, i int, l scenario.Launch) error {
	argv := p.asUser(l.Argv...)
	verdicts := "verdicts." + strconv.Itoa(i)
	if p.Mode == Run {
		argv = append(p.judge("run"), "-o", runDir+"/"+verdicts)
		if l.Beside { // a ledger takes one writer
			argv = append(argv, "--ledger", runDir+"/"+LedgerDir+"."+strconv.Itoa(i))
		}
		argv = append(argv, "--")
		argv = append(argv, p.withEnv(l.Argv)...)
	}
	var err error
	if l.Keys != nil {
		err = p.converse(ctx, argv, l.Keys)
	} else {
		err = p.batch(ctx, argv)
	}
	if err == nil && p.Mode == Run {
		err = appendFile(filepath.Join(p.Dir, VerdictsFile), filepath.Join(p.Dir, verdicts))
	}
	if err != nil {
		return fmt.Errorf("launch %d: %w", i+1, err)
	}
	return nil
}

func (p *play) batch(ctx context.Context, argv []string) error {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = p.log, p.log
	if err := p.stage.start(cmd); err != nil {
		return err
	}
	p.current.Store(int32(cmd.Process.Pid))
	err := cmd.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if p.crashed.Swap(false) || p.Mode == Run && concluded(err) {
		return nil
	}
	return err
}

// concluded reports whether tracekit's exit status only tells of its verdicts.
func concluded(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return err == nil || ok && (exit.ExitCode() == 1 || exit.ExitCode() == 3)
}

// judge returns the start of a tracekit command line that gives verdicts.
func (p *play) judge(command string) []string {
	argv := []string{tracekit, command, "--user", scenario.User, "--json", "--ledger", runDir + "/" + LedgerDir}
	if p.scene.Shared && command == "watch" {
		argv = append(argv, "--shared")
	}
	if p.scene.Profile != "" {
		argv = append(argv, "--profile", scenario.Home+"/"+p.scene.Profile)
	}
	return append(argv, p.Flags...)
}

// converse runs argv on a terminal and types into it until it exits.
func (p *play) converse(ctx context.Context, argv []string, keys []scenario.Key) error {
	tmux := func(args ...string) (string, error) {
		return p.stage.output(append([]string{"tmux", "-f", "/dev/null", "-S", "/run/tmux"}, args...)...)
	}
	if _, err := tmux(append([]string{"new-session", "-d", "-x", "160", "-y", "60", "--"}, argv...)...); err != nil {
		return err
	}
	defer tmux("kill-server") //nolint:errcheck // it has ended already unless the launch failed
	var screen string
	defer func() { fmt.Fprintln(p.log, screen) }()
	// shown waits for the screen to hold text and then to stand still for a moment.
	shown := func(text string) (err error) {
		seen := 0
		waited := await(ctx, func() bool {
			before := screen
			screen, err = tmux("capture-pane", "-p")
			if strings.Contains(screen, text) {
				seen++
			}
			return err != nil || seen > 1 && screen == before || seen > 10
		})
		if err = errors.Join(err, waited); err != nil {
			return fmt.Errorf("waiting for %q on the screen: %w", text, err)
		}
		return nil
	}
	for _, key := range keys {
		if err := shown(key.After); err != nil {
			return err
		}
		if presses := strings.Count(key.Line, scenario.Escape); presses > 0 {
			for range presses {
				if _, err := tmux("send-keys", "Escape"); err != nil {
					return err
				}
				time.Sleep(keyGap)
			}
			continue
		}
		// A first key sent with others counts as pasted, and switches no mode.
		first, rest := key.Line[:min(1, len(key.Line))], key.Line[min(1, len(key.Line)):]
		for _, part := range []struct{ text, echo string }{{first, ""}, {rest, rest[max(0, len(rest)-4):]}} {
			if _, err := tmux("send-keys", "-l", "--", part.text); err != nil {
				return err
			}
			if err := shown(part.echo); err != nil {
				return err
			}
		}
		if _, err := tmux("send-keys", "Enter"); err != nil {
			return err
		}
	}
	return await(ctx, func() bool {
		last, err := tmux("capture-pane", "-p")
		if err == nil {
			screen = last
		}
		return err != nil
	})
}

func killGroup(leader int) error {
	if leader == 0 {
		return errors.New("there is no launch to kill")
	}
	return syscall.Kill(-leader, syscall.SIGKILL)
}

// await polls until done or the end of ctx.
func await(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(400 * time.Millisecond):
		}
	}
	return nil
}

func appendFile(to, from string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
