package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tracekit/internal/config"
	"tracekit/report"
	"tracekit/systemd"
	"tracekit/systemd/service"
)

func init() {
	commands = append(commands, newStatusCommand)
	doctorChecks = append(doctorChecks, checkSystem)
}

func newStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say whether system mode is recording",
		Long: `Say who is watched, whether the service and the signer are at work, and how far the
ledger has come. The exit status is 0 while everything is being recorded, else 2.
For the verdicts, see "tracekit report".`,
		Example: "  sudo tracekit status",
		Args:    cobra.NoArgs,
	}
	path, output := addConfigFlag(cmd), addOutputFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		status, err := inspectSystem(*path)
		if err != nil {
			return err
		}
		w, err := output.open()
		if err != nil {
			return err
		}
		if output.json {
			err = json.NewEncoder(w).Encode(status)
		} else {
			printStatus(w, status)
		}
		if err = cmp.Or(err, w.Close()); err == nil && len(status.Problems) > 0 {
			return exitFailed
		}
		return err
	}
	return cmd
}

func inspectSystem(path string) (*service.Status, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("system mode is not installed: sudo tracekit install --user NAME")
	}
	if os.Geteuid() != 0 {
		return nil, errors.New("system mode is installed, and only root can see its state: use sudo")
	}
	settings, invalid := service.Load(path)
	return service.Inspect(path, settings, invalid), nil
}

// checkSystem is doctor's view of system mode, which need not be installed.
func checkSystem() (all []diagnosis) {
	status, err := inspectSystem(config.File)
	if err != nil {
		if !systemd.Running() {
			err = errors.New("systemd is not running, so \"tracekit install\" cannot work here")
		}
		return []diagnosis{{levelNote, err.Error()}}
	}
	if len(status.Problems) == 0 {
		all = append(all, diagnosis{levelOK, "system mode is recording in " + status.Ledger})
	}
	for _, problem := range status.Problems {
		all = append(all, diagnosis{levelProblem, problem})
	}
	for _, warning := range status.Warnings {
		all = append(all, diagnosis{levelNote, warning})
	}
	return all
}

func printStatus(w io.Writer, s *service.Status) {
	line := func(name, format string, args ...any) {
		fmt.Fprintf(w, "  %-8s %s\n", name, report.Text(fmt.Sprintf(format, args...)))
	}
	if len(s.Problems) == 0 {
		fmt.Fprintf(w, "Recording, with %s hooks.\n", s.Hooks)
	} else {
		fmt.Fprintln(w, "Not everything is being recorded.")
	}
	for _, problem := range s.Problems {
		line("problem", "%s", problem)
	}
	for _, warning := range s.Warnings {
		line("warning", "%s", warning)
	}
	for _, user := range s.Users {
		line("user", "%s (uid %d): %s", user.Name, user.UID, scopeText(user.Shared))
	}
	line("ledger", "%s, %d records", s.Ledger, s.Records)
	if b := s.LastBlind; b != nil {
		line("blind", "%d in all; last from %s to %s: %s", s.Blind, b.From.Local().Format(time.DateTime), b.To.Local().Format(time.DateTime), b.Cause)
	}
	if s.Tainted > 0 {
		line("tainted", "%d; see tracekit accept", s.Tainted)
	}
}
