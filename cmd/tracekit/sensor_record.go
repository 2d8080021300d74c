package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tracekit/internal/launch"
	"tracekit/pipeline/capture"
	"tracekit/pipeline/places"
	"tracekit/reconcile/profile"
	"tracekit/sensor/kernel"
)

func newSensorRecordCommand() *cobra.Command {
	var (
		user    string
		options kernel.Options
	)
	cmd := &cobra.Command{
		Use:   "record --user U [-- CMD...]",
		Short: "Print live effects as JSON Lines",
		Long: `Print what processes do, as JSON Lines, with secrets masked.

With a command, run it as the user and record its process tree until it ends.
Without one, record the user's processes and their descendants until interrupted.
The exit status is 4 if the command failed.`,
		Example: `  sudo tracekit sensor record --user agent -o effects.jsonl
  sudo tracekit sensor record --sensitive '**/.env' -- make test`,
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&user, "user", "", "the user `U` to watch, or to run CMD as (default: who called sudo)")
	cmd.Flags().StringVar(&options.Hooks, "hooks", "",
		"use the hook `SET` fentry or tracepoint (default: the better one that works)")
	cmd.Flags().StringArrayVar(&options.Sensitive, "sensitive", nil,
		"also record reads of the paths that match `GLOB` (repeats)")
	cmd.Flags().StringArrayVar(&options.EnvKeys, "env", nil,
		"keep the variable `NAME` with each exec (repeats; default: those in which agents put a call's id)")
	output, style := addOutputFlags(cmd), addStyleFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, argv []string) error {
		if user == "" && len(argv) == 0 {
			return errors.New("say what to record: --user U, or -- CMD")
		}
		account, err := launch.Lookup(user)
		if err != nil {
			return err
		}
		if len(argv) == 0 {
			options.UIDs = []uint32{account.UID}
		}
		profiles := profile.Builtin()
		if options.EnvKeys == nil {
			options.EnvKeys = profile.EnvKeys(profiles)
		}
		finder := places.NewFinder(profiles, map[uint32]string{account.UID: account.Home}, options.EnvKeys)
		options.EnvKeys = append(options.EnvKeys, places.EnvKeys(profiles)...)
		s, err := kernel.Open(options)
		if err != nil {
			return err
		}
		defer s.Close()
		out, err := output.open()
		if err != nil {
			return err
		}
		printed := make(chan error, 1)
		printer := capture.NewPrinter(out, *style)
		go func() { printed <- errors.Join(capture.Record(s, finder, printer), out.Close()) }()
		if len(argv) == 0 {
			return recordUntilInterrupted(s, account, printed)
		}
		status, err := launch.Run(account.Command(argv...), s.Start)
		s.Stop()
		if err = errors.Join(err, <-printed); err == nil && status != 0 {
			return exitCommandFailed
		}
		return err
	}
	return cmd
}

func recordUntilInterrupted(s *kernel.Sensor, account launch.User, printed <-chan error) error {
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	fmt.Fprintf(os.Stderr, "Recording user %s with the %s hooks. Ctrl-C stops.\n", account.Name, s.Coverage().Hooks)
	select {
	case err := <-printed:
		return err
	case <-interrupted:
		s.Stop()
		return <-printed
	}
}
