// Package run starts one command under a live watch of its process tree.
package run

import (
	"fmt"
	"io"
	"os/exec"
	"time"

	"tracekit/internal/launch"
	"tracekit/internal/record"
	"tracekit/pipeline"
	"tracekit/pipeline/live"
)

// A Job is one command to watch.
type Job struct {
	// Options lack only the users and the records.
	Options pipeline.Options
	User    launch.User
	Command *exec.Cmd
	// Ledger is the folder to record in, and Observe is for [record.Writer.Observe].
	Ledger  string
	Observe func(*record.Record)
	// Lender, if set, is a connection to a service that lends the sensor.
	Lender io.ReadWriteCloser
	// Wait is how long to watch processes that outlive the command.
	Wait time.Duration
	// Opened and Started, if set, are called just before and just after the command starts.
	Opened  func(*live.Watch)
	Started func()
}

// A Result says how a job went.
type Result struct {
	// Status is the command's.
	Status int
	// Hooks is the sensor's hook set.
	Hooks string
	// Ledger is the folder that was recorded in, if any.
	Ledger string
}

// Run fails only if the command could not be started under a watch. What goes
// wrong after that is given to Warn and to Observe, since there is still a report.
func (j Job) Run() (Result, error) {
	if j.Command.Err != nil {
		return Result{}, fmt.Errorf("%w (under sudo, give its full path)", j.Command.Err)
	}
	o := j.Options
	o.Tree, o.Start.Command, o.Config.Users = true, j.Command.Args, pipeline.Watched(j.User, false)
	env, scope := launch.Environ(j.Command), live.Scope(o, j.User)
	scope.PIDs = daemons(o.Profiles, j.User, env)
	source, err := openSensor(scope, j.Lender)
	if err != nil {
		return Result{}, err
	}
	options := live.Options{Pipeline: o, Source: source, Users: []launch.User{j.User}, Env: env}
	watch, err := live.Record(options, j.Ledger, j.Observe)
	if err != nil {
		return Result{}, err
	}
	if j.Opened != nil {
		j.Opened(watch.Watch)
	}
	done := make(chan error, 1)
	go func() { done <- watch.Run() }()
	status, err := launch.Run(j.Command, func(command *exec.Cmd) error {
		if j.Started != nil {
			defer j.Started()
		}
		return source.Start(command)
	})
	if err == nil {
		j.awaitOthers(watch.Watch)
	}
	watch.Stop()
	failure := <-done
	watch.Complain(failure)
	return Result{Status: status, Hooks: watch.Config.Hooks, Ledger: watch.Ledger}, err
}

func (j Job) awaitOthers(watch *live.Watch) {
	interrupted, stop := launch.UntilStopped()
	defer stop()
	select {
	case <-watch.Emptied():
	case <-time.After(j.Wait):
	case <-interrupted.Done():
	}
}
