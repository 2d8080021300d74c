package main

import (
	"github.com/spf13/cobra"

	"tracekit/report/query"
)

func newSessionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List agents' sessions, the newest first",
		Long: `List each session with its agent, time, calls, open alarms and project. An alarm
is open until someone runs "tracekit ack". See one with "tracekit report --session".

Exit status: 0 listed; 2 could not do the job; 3 something was not checked.`,
		Example: `  tracekit sessions --since today
  tracekit sessions --new --json
  tracekit sessions --session last --full --json`,
		Args: cobra.NoArgs,
	}
	flags := addQueryFlags(cmd)
	full := cmd.Flags().Bool("full", false, "show each of the latest ten on one screen")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		q, err := flags.request(query.Sessions)
		if err != nil {
			return err
		}
		if *full {
			q.Command = query.Screens
		}
		return flags.print(cmd.Context(), q)
	}
	return cmd
}
