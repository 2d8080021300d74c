package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"tracekit/internal/launch"
	"tracekit/internal/record"
	"tracekit/pipeline/taints"
	"tracekit/reconcile"
	"tracekit/report"
)

func newAcceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept [FILE...]",
		Short: "Show what agents changed in hooks, servers and start-up files, or accept it",
		Long: `Hooks, MCP servers and shell start-up files explain what an agent runs. When an
agent changes their code, the file is tainted: the first run of each new version
is a high finding, and after a hidden change every run is a GAP.

With no FILE, list the tainted files and their new lines. With FILE, trust it as
it now is. A running tracekit takes that up at once, and the ledger records who
accepted what.`,
		Example: `  sudo tracekit accept
  sudo tracekit accept /home/dev/.claude/settings.json`,
	}
	ledger := addLedgerFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, files []string) error {
		store := taints.OfLedger(*ledger)
		list, err := store.List()
		if err != nil {
			return err
		}
		if len(files) == 0 {
			for _, t := range list {
				printTaint(t)
			}
			if len(list) == 0 {
				fmt.Fprintln(os.Stderr, "No file is tainted for", *ledger)
			}
			return nil
		}
		admin, failed := launch.Lookup("")
		for _, file := range files {
			path, err := filepath.Abs(file)
			if i := slices.IndexFunc(list, func(t reconcile.Taint) bool { return t.Path == path }); i >= 0 {
				printTaint(list[i])
			}
			accept := record.Accept{Path: path, Time: time.Now(), By: admin.Name}
			failed = errors.Join(failed, cmp.Or(err, store.Accept(accept)))
		}
		return failed
	}
	return cmd
}

func printTaint(t reconcile.Taint) {
	when := cmp.Or(t.Latest, t.Time).Local().Format(time.DateTime)
	fmt.Printf("%s  changed %s by %s\n", report.Text(t.Path), when, t.By)
	diff, err := taints.Compare(t)
	if err != nil {
		fmt.Printf("  it cannot be shown: %s\n", report.Text(err.Error()))
		return
	}
	if !diff.Known {
		fmt.Println("  it is new, or what it held before was never read")
	}
	mask := record.NewMask(nil).Uncut()
	for _, line := range diff.Added {
		fmt.Printf("  %4d + %s\n", line.Number, report.Text(mask.String(line.Text)))
	}
	if diff.Removed > 0 {
		fmt.Printf("  lines removed or replaced: %d\n", diff.Removed)
	}
}
