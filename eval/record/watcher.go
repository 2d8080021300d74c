package record

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"tracekit/eval/scenario"
)

// A watcher is tracekit looking on at the test user.
type watcher struct {
	process *os.Process
	done    chan error
}

// startWatcher starts the sensor or the watch, and returns once it sees.
func (p *play) startWatcher(ctx context.Context) error {
	argv, name := []string{tracekit, "sensor", "record", "--raw", "--user", scenario.User}, EffectsFile
	if p.Mode == Watch {
		argv, name = p.judge("watch"), VerdictsFile
	}
	out, err := os.Create(filepath.Join(p.Dir, name))
	if err != nil {
		return err
	}
	ready := make(chan struct{}, 1)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout = io.MultiWriter(out, listener{`"start"`, ready})
	cmd.Stderr = io.MultiWriter(p.log, listener{"atching", ready})
	if p.Output != nil {
		cmd.Stdout = io.MultiWriter(p.Output, cmd.Stdout)
	}
	if err := p.stage.start(cmd); err != nil {
		return errors.Join(err, out.Close())
	}
	w := &watcher{cmd.Process, make(chan error, 1)}
	go func() { w.done <- errors.Join(cmd.Wait(), out.Close()) }()
	select {
	case <-ready:
		p.watcher.Store(w)
		return nil
	case err := <-w.done:
		return fmt.Errorf("tracekit %s ended at once: %w (see %s)", argv[1], err, p.log.Name())
	case <-ctx.Done():
		return errors.Join(context.Cause(ctx), cmd.Process.Kill())
	}
}

func (p *play) stopWatcher() error {
	w := p.watcher.Load()
	if w == nil {
		return nil
	}
	err := w.process.Signal(os.Interrupt)
	if ended := <-w.done; p.Mode == Sensor && ended != nil || !concluded(ended) {
		err = errors.Join(err, fmt.Errorf("tracekit: %w", ended))
	}
	return err
}

// A listener signals when a write holds its word.
type listener struct {
	word  string
	heard chan<- struct{}
}

func (l listener) Write(data []byte) (int, error) {
	if bytes.Contains(data, []byte(l.word)) {
		select {
		case l.heard <- struct{}{}:
		default:
		}
	}
	return len(data), nil
}
