package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"tracekit/sensor/audit"
	"tracekit/sensor/falco"
	"tracekit/sensor/tetragon"
)

func newSensorRulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules tetragon|falco|auditd --user USER",
		Short: "Print the configuration that gives another sensor full coverage",
		Long: `Print the configuration that makes Tetragon, Falco or auditd log every effect of
one user. Its first lines say where to put it. Without it, tracekit trusts a
log to be complete only for the programs that ran.`,
		Example: `  tracekit sensor rules auditd --user dev | sudo tee /etc/audit/rules.d/tracekit.rules
  tracekit sensor rules tetragon --user 1000 -o tracekit.yaml`,
		ValidArgs: []string{"tetragon", "falco", "auditd"},
		Args: func(cmd *cobra.Command, args []string) error {
			if cobra.ExactArgs(1)(cmd, args) != nil || cobra.OnlyValidArgs(cmd, args) != nil {
				return errors.New("name one sensor: tetragon, falco or auditd")
			}
			return nil
		},
	}
	var output outputFlags
	var user string
	cmd.Flags().StringVarP(&output.path, "output", "o", "", "write the configuration to `FILE`")
	cmd.Flags().StringVar(&user, "user", "", "the `USER` to cover, by name or number")
	arch := cmd.Flags().String("arch", runtime.GOARCH, "the host's `ARCH`, for auditd: amd64 or arm64")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		uid, err := optionalUID(user)
		if err != nil {
			return err
		} else if uid == nil {
			return errors.New("say whose effects to log, with --user")
		}
		var rules string
		switch args[0] {
		case "tetragon":
			rules = tetragon.Policy(*uid)
		case "falco":
			rules = falco.Rules(*uid)
		default:
			if rules, err = audit.Rules(*uid, *arch); err != nil {
				return fmt.Errorf("--arch: %w", err)
			}
		}
		out, err := output.open()
		if err != nil {
			return err
		}
		_, err = io.WriteString(out, rules)
		return errors.Join(err, out.Close())
	}
	return cmd
}
