package stage

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// patience bounds every wait. Only a failing run uses it up.
const patience = 5 * time.Minute

// A Daemon is the signer or the service.
type Daemon struct {
	command, ready string
	process        *os.Process
	ended          chan struct{}
}

func (d *Daemon) logFile() string { return "/run/" + d.command + ".log" }

// Log returns what it has printed since it was last started.
func (d *Daemon) Log() string {
	text, _ := os.ReadFile(d.logFile())
	return string(text)
}

// Start starts it, and waits until it is at work.
func (d *Daemon) Start() error {
	log, err := os.Create(d.logFile())
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(Bin+"/tracekit", d.command)
	if InGuest() { // under emulation its rounds never end, and would leave the users no time
		cmd = exec.Command("nice", append([]string{"-n", "10"}, cmd.Args...)...)
	}
	cmd.Env, cmd.Stderr = []string{}, log
	if err := cmd.Start(); err != nil {
		return err
	}
	d.process, d.ended = cmd.Process, make(chan struct{})
	go func(ended chan struct{}) {
		_ = cmd.Wait() // cases kill it
		close(ended)
	}(d.ended)
	return d.await(func() bool { return strings.Contains(d.Log(), d.ready) })
}

// Reload has it read its configuration again, and waits for the outcome.
func (d *Daemon) Reload() error {
	before := len(d.Log())
	return errors.Join(d.Signal(syscall.SIGHUP), d.await(func() bool {
		news := d.Log()[before:]
		return strings.Contains(news, d.ready) || strings.Contains(news, "the configuration")
	}))
}

// Signal sends it a signal.
func (d *Daemon) Signal(sig syscall.Signal) error { return d.process.Signal(sig) }

// Stop ends it with a signal, and waits.
func (d *Daemon) Stop(sig syscall.Signal) error {
	if err := d.Signal(sig); err != nil {
		return fmt.Errorf("the %s: %w\n%s", d.command, err, d.Log())
	}
	select {
	case <-d.ended:
		return nil
	case <-time.After(patience):
		return fmt.Errorf("the %s does not end:\n%s", d.command, d.Log())
	}
}

// await waits for something that it will bring about.
func (d *Daemon) await(done func() bool) error {
	for deadline := time.After(patience); !done(); {
		select {
		case <-time.After(30 * time.Millisecond):
		case <-d.ended:
			return fmt.Errorf("the %s ended:\n%s", d.command, d.Log())
		case <-deadline:
			return fmt.Errorf("gave up waiting for the %s:\n%s", d.command, d.Log())
		}
	}
	return nil
}
