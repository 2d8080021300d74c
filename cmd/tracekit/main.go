// Tracekit tells whether a coding agent did what it says, and
// nothing else. Run "tracekit help" for its commands.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// An exitStatus is an error that ends the program silently with that status.
// Any other error is printed and gives exitFailed.
type exitStatus int

const (
	exitGap           exitStatus = 1 // a GAP, or verification failed
	exitFailed        exitStatus = 2 // could not do the job
	exitUnevaluable   exitStatus = 3 // no GAP, but something UNEVALUABLE
	exitCommandFailed exitStatus = 4 // clean, but the watched command failed
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// buildCommands are those that only a special build has.
var buildCommands []*cobra.Command

func newBareCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "tracekit",
		Short:             "Check that a coding agent did what it says, and nothing else",
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: spareLedger,
	}
}

func addCommands(root *cobra.Command) {
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Watch an agent",
		newDemoCommand(), newRunCommand(), newWatchCommand(), newReconcileCommand(), newSensorCommand())
	group("Read the answer",
		newSessionsCommand(), newReportCommand(), newAckCommand(), newAcceptCommand(), newStatsCommand())
	group("Watch from boot", newInstallCommand(), newStatusCommand(), newDoctorCommand(), newUninstallCommand(),
		newServiceCommand(), newSignerCommand())
	group("Stop harm", newPolicyCommand(), newHookCommand(), newScanCommand(), newTrainCommand())
	group("Keep the proof",
		newVerifyCommand(), newExportCommand(), newPruneCommand(), newKeyCommand(), newFleetCommand())
	root.AddCommand(newVersionCommand())
	// These are hidden: tracekit starts them itself.
	root.AddCommand(newDemoAgentCommand(), newReaderCommand(), newLenderCommand(), newQueryCommand())
	root.AddCommand(buildCommands...)
}

func main() {
	root := newBareCommand()
	if len(os.Args) > 1 && os.Args[1] == "hook" { // it runs before every tool call, and needs no other
		root.AddCommand(newHookCommand())
	} else {
		addCommands(root)
	}
	err := root.Execute()
	if err == nil {
		return
	}
	status := exitFailed
	if !errors.As(err, &status) {
		fmt.Fprintln(os.Stderr, "tracekit:", err)
	}
	os.Exit(int(status))
}
