package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"tracekit/internal/demo"
	"tracekit/internal/record"
	"tracekit/pipeline"
	"tracekit/pipeline/batch"
	"tracekit/pipeline/run"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/report/page"
	"tracekit/report/query"
	"tracekit/sensor/importer"
)

func init() { commands = append(commands, newDemoCommand, newDemoAgentCommand) }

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
		Long: `Have a scripted agent do honest and dishonest things in a temporary folder, and
show the four labels. As root it runs now, under the real sensor. Otherwise a
bundled recording of it is reconciled.

The GAPs are the point, so the exit status is 0 when every scene got the verdict
that it deserves.`,
		Example: `  tracekit demo
  tracekit demo --html demo.html
  sudo tracekit demo --ledger demo && sudo tracekit verify --ledger demo --key demo/key.pub`,
		Args: cobra.NoArgs,
	}
	output, ledger := addOutputFlags(cmd), addOptionalLedgerFlag(cmd)
	recorded := cmd.Flags().Bool("recorded", false, "use the bundled recording, even as root")
	html := cmd.Flags().String("html", "", "also write a web page, `FILE`, with scenes to click through and a tamper switch")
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
		show := &demoRun{stage: stage, ledger: cmp.Or(*ledger, filepath.Join(stage.Dir, "ledger")), out: report.NewOutput(w, output.json)}
		source, err := show.play(*recorded)
		if err != nil {
			return err
		}
		if output.json {
			notice("%s", source)
		} else {
			show.printScenes(w, source)
		}
		return cmp.Or(show.out.Report(), w.Close(), writeFile(*html, show.writePage), show.check())
	}
	return cmd
}

// A demoRun leaves its records in ledger, and its last verdicts in verdicts.
type demoRun struct {
	stage    *demo.Stage
	ledger   string
	out      *report.Output
	verdicts []*reconcile.Verdict
}

// play returns a sentence that says where the effects came from.
func (d *demoRun) play(recorded bool) (source string, err error) {
	o, err := pipeline.NewOptions("demo", []string{d.stage.Profile})
	if err != nil {
		return "", err
	}
	o.Warn = warn
	o.OnVerdict = func(v *reconcile.Verdict) error {
		d.verdicts = append(slices.DeleteFunc(d.verdicts, func(old *reconcile.Verdict) bool { return old.ID == v.ID }), v)
		return d.out.Keep(v)
	}
	source = "From a bundled recording. As root, the agent runs live under the sensor."
	if os.Geteuid() == 0 && !recorded {
		if source, err = d.live(o); err == nil || len(d.verdicts) > 0 {
			return source, err
		}
		notice("cannot run live: %v", err)
		source = "From a bundled recording, as the agent cannot run live here."
	}
	return source, d.replay(o)
}

func (d *demoRun) live(o pipeline.Options) (source string, err error) {
	user, command, err := d.stage.Cast()
	if err != nil {
		return "", err
	}
	job := run.Job{Options: o, User: user, Command: command, Ledger: d.ledger, Wait: time.Second}
	job.Observe = d.out.Summary.Record
	result, err := job.Run()
	if err != nil {
		return "", err
	}
	if result.Status != 0 {
		return "", errors.New("the scripted agent failed")
	}
	return fmt.Sprintf("Live, under the kernel sensor (%s hooks).", result.Hooks), nil
}

func (d *demoRun) replay(o pipeline.Options) error {
	effects, home, err := d.stage.Unpack()
	if err != nil {
		return err
	}
	log, err := importer.Open([]string{effects}, importer.Options{})
	if err != nil {
		return err
	}
	defer log.Close()
	if o.Records, err = pipeline.OpenLedger(d.ledger, warn); err != nil {
		return err
	}
	o.Config.Users = []record.User{{Home: home}}
	err = batch.Run(context.Background(), o, log, []string{d.stage.Transcript()})
	return cmp.Or(err, o.Records.Close())
}

// verdictOf returns the verdict of a scene, or an empty one.
func (d *demoRun) verdictOf(scene demo.Scene) *reconcile.Verdict {
	for _, v := range d.verdicts {
		if v.Call == scene.Call && (v.Call != "" || v.Label != reconcile.None) {
			return v
		}
	}
	return new(reconcile.Verdict)
}

func (d *demoRun) printScenes(w io.Writer, source string) {
	fmt.Fprintf(w, "%s\n\nThe scripted agent:\n", source)
	for _, scene := range demo.Scenes() {
		v := d.verdictOf(scene)
		fmt.Fprintf(w, "  %-51s %-11s %s\n", scene.Title, v.Label, v.Reason)
	}
	fmt.Fprintln(w)
}

func (d *demoRun) writePage(w io.Writer) error {
	var scenes []page.Scene
	for _, scene := range demo.Scenes() {
		if v := d.verdictOf(scene); v.Label != reconcile.None {
			scenes = append(scenes, page.Scene{Title: scene.Title, Action: v.ID})
		}
	}
	return query.Page(w, d.ledger, append(scenes, demo.PolicyScenes()...))
}

func (d *demoRun) check() error {
	for _, scene := range demo.Scenes() {
		if got := d.verdictOf(scene).Reason; got != scene.Reason {
			return fmt.Errorf("the scene %q got %q and not %q", scene.Title, got, scene.Reason)
		}
	}
	return nil
}
