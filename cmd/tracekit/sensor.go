package main

import "github.com/spf13/cobra"

// sensorCommands builds the subcommands of sensor. Each one's file adds its own.
var sensorCommands []func() *cobra.Command

func init() { commands = append(commands, newSensorCommand) }

func newSensorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sensor",
		Short: "Print what processes really did, live or from another sensor's log",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, command := range sensorCommands {
		cmd.AddCommand(command())
	}
	return cmd
}
