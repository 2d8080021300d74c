package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/internal/unblock"
	"tracekit/pipeline"
	"tracekit/pipeline/reader"
	"tracekit/pipeline/remote"
	"tracekit/report"
)

func newReaderCommand() *cobra.Command {
	return &cobra.Command{
		Use:    reader.Command,
		Short:  "Read one user's transcripts without privileges, for the tracekit that started this",
		Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			relaxTimers()
			tuneForReader()
			return reader.Serve(os.Stdin, os.Stdout)
		},
	}
}

func newLenderCommand() *cobra.Command {
	return &cobra.Command{
		Use:    remote.Command + " ADDRESS",
		Short:  "Run the sensor for the tracekit run that started this through sudo",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			relaxTimers()
			return remote.ServeSudo(args[0])
		},
	}
}

// judgeFlags are the flags that say how actions are judged.
type judgeFlags struct {
	profiles *[]string
	policy   *string
	noClaims *bool
}

func addJudgeFlags(cmd *cobra.Command) *judgeFlags {
	return &judgeFlags{
		profiles: addProfileFlag(cmd),
		policy:   cmd.Flags().String("policy", "", "judge risks by the policy in `FILE`, not the system's or the default"),
		noClaims: cmd.Flags().Bool("no-claims", false, "do not check what the agent tells the person"),
	}
}

// likeService adds the settings of a service that watches the caller, so that the two agree.
func (j *judgeFlags) likeService() {
	system := config.Watching()
	if system == nil {
		return
	}
	for _, file := range slices.Backward(system.Profiles) {
		if err := unix.Access(file, unix.R_OK); err != nil {
			notice("only the service judges by %s: %v", file, err)
			continue
		}
		*j.profiles = slices.Insert(*j.profiles, 0, file)
	}
	*j.policy, *j.noClaims = cmp.Or(*j.policy, system.Policy), *j.noClaims || system.NoClaims
}

// options returns the options that the flags decide.
func (j *judgeFlags) options(mode string) (pipeline.Options, error) {
	o, err := pipeline.Load(mode, *j.profiles, *j.policy)
	o.Warn, o.Config.NoClaims = warn, *j.noClaims
	return o, err
}

// diagnostics is where notices go.
var diagnostics io.Writer = os.Stderr

// unblockNotices keeps a standard error that nobody reads from holding up the
// command. Call flush last.
func unblockNotices() (flush func()) {
	w := unblock.New(os.Stderr)
	diagnostics = w
	return func() { w.Close() }
}

// notice prints a diagnostic, which may quote watched text.
func notice(format string, args ...any) {
	fmt.Fprintln(diagnostics, "tracekit:", report.Text(fmt.Sprintf(format, args...)))
}

func warn(err error) { notice("%v", err) }

// finish writes the other reports and returns the exit status, given how printing went.
func finish(out *report.Output, printed error, w io.Closer, flags *outputFlags, ci *ciFlags) error {
	if err := errors.Join(printed, w.Close(), ci.write(&out.Summary)); err != nil {
		return err
	}
	return conclude(out.Summary.Answer(), !flags.json && flags.path == "")
}

var untilStopped = launch.UntilStopped
