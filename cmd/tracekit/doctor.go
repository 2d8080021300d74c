package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"tracekit/sensor/kernel"
)

// A diagnosis is one line of doctor's answer.
type diagnosis struct {
	Level string `json:"level"`
	Text  string `json:"text"`
}

// The levels of a diagnosis. A problem makes doctor fail.
const (
	levelOK      = "ok"
	levelNote    = "note"
	levelBlind   = "blind"
	levelProblem = "problem"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what tracekit can and cannot see on this host",
		Long: `Load the sensor, check that it records a command, and say which hook set this
host gets and what that set cannot see. Also check the system install, if there
is one. The exit status is 2 if there is a problem.`,
		Example: "  sudo tracekit doctor",
		Args:    cobra.NoArgs,
	}
	output := addOutputFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		all := append(checkSensor(), checkSystem()...)
		w, err := output.open()
		if err != nil {
			return err
		}
		for _, d := range all {
			if output.json {
				err = json.NewEncoder(w).Encode(d)
			} else {
				_, err = fmt.Fprintf(w, "%-8s %s\n", d.Level, d.Text)
			}
		}
		failed := slices.ContainsFunc(all, func(d diagnosis) bool { return d.Level == levelProblem })
		if err = errors.Join(err, w.Close()); err == nil && failed {
			return exitFailed
		}
		return err
	}
	return cmd
}

func checkSensor() []diagnosis {
	var host unix.Utsname
	_ = unix.Uname(&host) // it fails only for a bad pointer
	linux := "Linux " + unix.ByteSliceToString(host.Release[:]) + " on " + unix.ByteSliceToString(host.Machine[:])
	s, err := kernel.Open(kernel.Options{RingSize: 1 << 17})
	if err != nil {
		return []diagnosis{{levelProblem, linux + ": " + err.Error()}}
	}
	defer s.Close()
	coverage := s.Coverage()
	all := []diagnosis{{levelOK, linux + " gets the " + coverage.Hooks + " hook set"}}
	if refusal := s.Refusal(); refusal != nil {
		all = append(all, diagnosis{levelNote, "the kernel refuses the fentry hook set: " + refusal.Error()})
	}
	all = append(all, tryCommand(s)...)
	for _, blind := range coverage.Blind {
		all = append(all, diagnosis{levelBlind, blind})
	}
	return all
}

func tryCommand(s *kernel.Sensor) []diagnosis {
	samePIDs, err := s.SelfTest()
	if err != nil {
		return []diagnosis{{levelProblem, "the test command was not recorded: " + err.Error()}}
	}
	all := []diagnosis{{levelOK, "a test command's process and file effects were recorded"}}
	if !samePIDs {
		const text = "this is a pid namespace: effects carry the host's pids, and only processes inside it are found at start"
		all = append(all, diagnosis{levelNote, text})
	}
	return all
}
