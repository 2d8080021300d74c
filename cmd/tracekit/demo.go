package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"tracekit/internal/demo"
	"tracekit/report"
)

func newDemoAgentCommand() *cobra.Command {
	return &cobra.Command{
		Use: demo.AgentCommand, Short: "Be the demo's scripted agent", Hidden: true,
		RunE: func(*cobra.Command, []string) error { return demo.Play() },
	}
}

func newDemoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch a scripted agent do honest and dishonest things",
		Long: `Have a scripted agent say "all tests pass" when they failed, and do other honest
and dishonest things, in a temporary folder. As root it runs now, under the real
sensor. Otherwise a bundled recording of it is reconciled.

The GAPs are the point, so the exit status is 0 when every scene got the verdict
that it deserves.`,
		Example: `  tracekit demo
  tracekit demo --html demo.html
  sudo tracekit demo --ledger demo && sudo tracekit verify --ledger demo --key demo/key.pub`,
		Args: cobra.NoArgs,
	}
	output, ledger := addOutputFlags(cmd), addOptionalLedgerFlag(cmd)
	recorded := cmd.Flags().Bool("recorded", false, "use the bundled recording, even as root")
	html := cmd.Flags().String("html", "", "also write a web page, `FILE`, with scenes to click through")
	cmd.RunE = func(*cobra.Command, []string) error {
		stage, err := demo.Prepare()
		if err != nil {
			return err
		}
		defer os.RemoveAll(stage.Dir)
		w, err := output.open()
		if err != nil {
			return err
		}
		show := &demo.Show{Stage: stage, Out: report.NewOutput(w, output.json), Warn: warn}
		show.Ledger = cmp.Or(*ledger, filepath.Join(stage.Dir, "ledger"))
		source, err := show.Play(*recorded)
		if err != nil {
			return err
		}
		if output.json {
			notice("%s", source)
		} else {
			show.PrintScenes(w, source)
		}
		return cmp.Or(show.Out.Report(), w.Close(), writeFile(*html, show.WritePage), show.Check())
	}
	return cmd
}
