package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/internal/record"
	"tracekit/internal/service"
	"tracekit/pipeline"
	"tracekit/reconcile/profile"
	"tracekit/report"
	"tracekit/signer"
	"tracekit/signer/ledger"
)

func init() { commands = append(commands, newReaderCommand) }

func newReaderCommand() *cobra.Command {
	return &cobra.Command{
		Use:    pipeline.ReaderCommand,
		Short:  "Read one user's transcripts without privileges, for the tracekit that started this",
		Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			relaxTimers()
			return pipeline.ServeReader(os.Stdin, os.Stdout)
		},
	}
}

// judgeFlags are the flags that say how actions are judged.
type judgeFlags struct {
	profiles *[]string
	policy   *string
}

func addJudgeFlags(cmd *cobra.Command) *judgeFlags {
	return &judgeFlags{addProfileFlag(cmd), cmd.Flags().String("policy", "", "judge risks by the policy in `FILE`, not the system's or the default")}
}

// options returns the options that the flags decide.
func (j *judgeFlags) options(mode string) (pipeline.Options, error) {
	o, err := pipelineOptions(mode, *j.profiles)
	if err == nil {
		err = usePolicy(&o, *j.policy)
	}
	return o, err
}

// pipelineOptions loads what every pipeline needs, whatever feeds it.
func pipelineOptions(mode string, profiles []string) (o pipeline.Options, err error) {
	o = pipeline.Options{Start: record.Start{Mode: mode}, Warn: warn}
	if o.Profiles, err = profile.Load(profiles...); err != nil {
		return o, err
	}
	return o, o.Config.AddFiles(profiles...)
}

// notice prints a diagnostic, which may quote watched text.
func notice(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "tracekit:", report.Text(fmt.Sprintf(format, args...)))
}

func warn(err error) { notice("%v", err) }

func watched(user launch.User, shared bool) []record.User {
	return []record.User{{UID: user.UID, Name: user.Name, Home: user.Home, Shared: shared}}
}

// openRecords opens the ledger in dir for writing; with no dir, nothing is
// stored. The default ledger is written through the system signer if there is
// one, and is never a reason to wait for another tracekit.
func openRecords(dir string) (*record.Writer, error) {
	if dir == "" {
		return record.NewWriter(nil), nil
	}
	options := signer.Options{OnError: warn}
	isDefault := filepath.Clean(dir) == config.DefaultLedger()
	if _, err := os.Stat(config.SignerSocket); err == nil && isDefault && os.Geteuid() == 0 {
		s, err := signer.Dial(context.Background(), config.SignerSocket, options)
		if err != nil {
			return nil, fmt.Errorf("%w (start tracekit-signer.socket, or name another ledger with --ledger)", err)
		}
		return record.NewWriter(s), nil
	}
	s, err := signer.Open(dir, options)
	for n := 2; isDefault && errors.Is(err, ledger.ErrLocked); n++ {
		spare := fmt.Sprintf("%s.%d", config.DefaultLedger(), n)
		if s, err = signer.Open(spare, options); err == nil {
			notice("another tracekit is writing %s, so this one records in %s", dir, spare)
		}
	}
	if err != nil {
		return nil, err
	}
	return record.NewWriter(s), nil
}

// openTaints returns the taints that go with the ledger in dir. A service,
// which cannot write in its ledger's folder, keeps them beside it.
func openTaints(dir string) *pipeline.Taints {
	beside := config.Paths{State: filepath.Dir(filepath.Clean(dir))}
	_, _, noService := service.ReadState(beside.State)
	if filepath.Clean(dir) == config.DefaultLedger() || noService == nil && beside.Ledger() == filepath.Clean(dir) {
		dir = beside.State
	}
	return pipeline.OpenTaints(dir)
}

// finish prints the report and returns the exit status.
func finish(out *report.Output, w io.Closer, flags *outputFlags, ci *ciFlags) error {
	if err := errors.Join(out.Report(), w.Close(), ci.write(&out.Summary)); err != nil {
		return err
	}
	return conclude(out.Summary.Answer(), !flags.json && flags.path == "")
}

// untilStopped returns a context that ends when the program is asked to stop.
// A closed output then gives an error, so that the ledger is still closed in order.
func untilStopped() (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), signals...)
}
