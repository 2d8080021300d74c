package main

import "github.com/spf13/cobra"

func newSensorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sensor",
		Short: "Print what processes really did, live or from another sensor's log",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newSensorImportCommand(), newSensorRecordCommand(), newSensorRulesCommand())
	return cmd
}
