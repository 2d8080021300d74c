package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"tracekit/internal/launch"
	"tracekit/internal/record"
	"tracekit/pipeline/taints"
	"tracekit/report"
)

func init() { commands = append(commands, newAcceptCommand) }

func newAcceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept [FILE...]",
		Short: "List tainted files, or vouch for one",
		Long: `Hooks, MCP servers and shell start-up files explain what an agent runs, but only
until an agent's call changes them. From then on the file is tainted, and what it
does is a GAP, across restarts. Read the file, then accept it.

With no FILE, list the tainted files. A running tracekit takes up the change at
once, and the ledger records who accepted what.`,
		Example: `  sudo tracekit accept
  sudo tracekit accept /home/dev/.claude/settings.json`,
	}
	ledger := addLedgerFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, files []string) error {
		store := taints.OfLedger(*ledger)
		if len(files) == 0 {
			list, err := store.List()
			for _, t := range list {
				fmt.Printf("%s  changed %s by %s\n", report.Text(t.Path), t.Time.Local().Format(time.DateTime), t.By)
			}
			if err == nil && len(list) == 0 {
				fmt.Fprintln(os.Stderr, "No file is tainted for", *ledger)
			}
			return err
		}
		admin, failed := launch.Lookup("")
		for _, file := range files {
			path, err := filepath.Abs(file)
			failed = errors.Join(failed, cmp.Or(err, store.Accept(record.Accept{Path: path, Time: time.Now(), By: admin.Name})))
		}
		return failed
	}
	return cmd
}
