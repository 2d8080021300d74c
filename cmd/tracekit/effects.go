package main

import (
	"github.com/spf13/cobra"

	"tracekit/pipeline/capture"
)

// addStyleFlags adds --raw and --ocsf to a command that prints effects.
func addStyleFlags(cmd *cobra.Command) *capture.Style {
	style := new(capture.Style)
	cmd.Flags().BoolVar(&style.Raw, "raw", false,
		"print secrets too, so that reconcile can match a command that holds one")
	cmd.Flags().BoolVar(&style.OCSF, "ocsf", false, "print OCSF events, for a SIEM")
	return style
}
