package main

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"tracekit/internal/config"
	"tracekit/systemd"
	"tracekit/systemd/service"
)

func newStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say whether system mode is recording",
		Long: `Say who is watched, whether the service and the signer are at work, and how the
ledger grows. It waits for a service that is starting. The exit status is 0 while
everything is being recorded, else 2. Without root it speaks of you alone.`,
		Example: "  tracekit status",
		Args:    cobra.NoArgs,
	}
	path, output := addConfigFlag(cmd), addOutputFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		status, err := service.Inspect(*path)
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
			status.Print(w)
		}
		if err = cmp.Or(err, w.Close()); err == nil && len(status.Problems) > 0 {
			return exitFailed
		}
		return err
	}
	return cmd
}

// checkSystem is doctor's view of system mode, which need not be installed.
func checkSystem() (all []diagnosis) {
	status, err := service.Inspect(config.File)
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
