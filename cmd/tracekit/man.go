//go:build man

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"tracekit/internal/version"
)

// Only the build of packages has this command, which keeps its libraries out of the product.
func init() {
	buildCommands = append(buildCommands, &cobra.Command{
		Use: "man DIR", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cmd.Root().DisableAutoGenTag = true
			header := &doc.GenManHeader{Source: "tracekit " + version.String(), Manual: "tracekit"}
			return doc.GenManTree(cmd.Root(), header, args[0])
		},
	})
}
