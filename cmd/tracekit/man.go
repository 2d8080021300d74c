//go:build man

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"tracekit/internal/version"
)

// Only the build of packages has this command, which keeps its libraries out of the product.
func init() {
	commands = append(commands, func() *cobra.Command {
		return &cobra.Command{
			Use: "man DIR", Hidden: true, Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				cmd.Root().DisableAutoGenTag = true
				return doc.GenManTree(cmd.Root(), &doc.GenManHeader{Source: "tracekit " + version.String(), Manual: "tracekit"}, args[0])
			},
		}
	})
}
