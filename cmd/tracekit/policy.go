package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tracekit/guard/judge"
	"tracekit/guard/policy"
	"tracekit/internal/config"
	"tracekit/internal/sensitive"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/report"
	"tracekit/signer/ledger"
)

// newRecordChecks makes the checks that verify runs over the records of each
// ledger or certificate, beyond their signatures.
func newRecordChecks() []ledger.Check { return []ledger.Check{announcedReplay{judge.NewReplay()}} }

// An announcedReplay says what verify replayed, if there was anything.
type announcedReplay struct{ *judge.Replay }

func (r announcedReplay) Done() error {
	if r.Steps+r.Receipts > 0 {
		notice("replayed %d steps of the monitors and %d content receipts", r.Steps, r.Receipts)
	}
	if r.Skipped > 0 {
		notice("%d steps were not replayed, as earlier ones were pruned or never stored", r.Skipped)
	}
	return r.Replay.Done()
}

func newPolicyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "policy", Short: "Check a policy, or try it on a ledger"}
	cmd.AddCommand(newPolicyCheckCommand(), newPolicyTestCommand(), newPolicyPathsCommand(), &cobra.Command{
		Use:   "default",
		Short: "Print the default policy",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := io.WriteString(os.Stdout, policy.DefaultText)
			return err
		},
	})
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return cmd
}

// loadPolicyArgument loads the policy that a command's optional FILE names.
func loadPolicyArgument(args []string) (p *policy.Policy, name string, err error) {
	name, err = config.PolicyPath(append(args, "")[0])
	if err != nil {
		return nil, name, err
	}
	p, err = policy.Load(name)
	return p, cmp.Or(name, "the default policy"), err
}

func newPolicyPathsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "paths",
		Short: "List the groups of sensitive paths that a policy can name",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			for _, name := range sensitive.Names() {
				fmt.Fprintf(cmd.OutOrStdout(), "$%s\n  %s\n", name, strings.Join(sensitive.Group(name), "\n  "))
			}
		},
	}
}

func newPolicyCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check [FILE]",
		Short: "Check a policy file, and list its rules",
		Long: `Check a policy file, and list the rules that it puts in force. With no FILE it
checks ` + config.PolicyFile + `, or else the default policy.

Exit status: 0 valid; 2 not valid, with the line and the cause.`,
		Example: "  tracekit policy check policy.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			p, name, err := loadPolicyArgument(args)
			if err != nil {
				return err
			}
			fmt.Printf("%s is valid: %d events, %d rules\n", name, len(p.Events), len(p.Rules))
			for _, r := range p.Rules {
				fails := ""
				if r.Fails {
					fails = ", fails a run"
				}
				if r.Gate != "" {
					fails += ", gate: " + string(r.Gate)
				}
				fmt.Printf("  %s (%s, %s%s)\n", r.Name, r.Monitor, r.Severity, fails)
			}
			return nil
		},
	}
}

func newPolicyTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [FILE]",
		Short: "Print what a policy would have found in a ledger",
		Long: `Run a policy over the calls and effects in a ledger, and print each action that
it has a finding for. The ledger is not changed.

It sees what was stored: secrets are masked, reads are those that the policy of
the time watched, and results count as injections if they were flagged then.

Exit status: 0 no finding would fail a run; 1 one would; 2 could not do the job.`,
		Example: "  sudo tracekit policy test policy.yaml\n  tracekit policy test policy.yaml --ledger ledger --json",
		Args:    cobra.MaximumNArgs(1),
	}
	output, dir, profileFiles := addOutputFlags(cmd), addLedgerFlag(cmd), addProfileFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		p, name, err := loadPolicyArgument(args)
		if err != nil {
			return err
		}
		profiles, err := profile.Load(*profileFiles...)
		if err != nil {
			return err
		}
		if err := spare(output.path, slices.Concat(args, *profileFiles)...); err != nil {
			return err
		}
		w, err := output.open()
		if err != nil {
			return err
		}
		out := report.NewOutput(w, output.json)
		tuneForBatch()
		var actions, found, failed int
		err = judge.Try(p, profiles, *dir, func(v *reconcile.Verdict) error {
			actions++
			if len(v.Findings) == 0 {
				return nil
			}
			found++
			if slices.ContainsFunc(v.Findings, func(f reconcile.Finding) bool { return f.Fails }) {
				failed++
			}
			return out.Show(v)
		})
		if err := errors.Join(err, w.Close()); err != nil {
			return err
		}
		if actions == 0 {
			return fmt.Errorf("%s holds no actions to test the policy on", *dir)
		}
		notice("%s has findings for %d of %d actions, and fails %d", name, found, actions, failed)
		if failed > 0 {
			return exitGap
		}
		return nil
	}
	return cmd
}
