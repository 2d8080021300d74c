package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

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

// A Show is one performance of the scenes.
type Show struct {
	Stage *Stage
	// Ledger is the folder to record in, and Out gets the verdicts.
	Ledger string
	Out    *report.Output
	Warn   func(error)

	verdicts []*reconcile.Verdict
}

// Play has the agent act under the sensor, or else reconciles the recording. It
// returns a sentence that says which.
func (s *Show) Play(recorded bool) (source string, err error) {
	o, err := pipeline.NewOptions("demo", []string{s.Stage.Profile})
	if err != nil {
		return "", err
	}
	o.Warn, o.OnVerdict = s.Warn, s.keep
	if recorded || os.Geteuid() != 0 {
		return "From a bundled recording. As root, the agent runs live under the sensor.", s.replay(o)
	}
	source, err = s.live(o)
	if err == nil || len(s.verdicts) > 0 {
		return source, err
	}
	s.Warn(fmt.Errorf("cannot run live: %w", err))
	return "From a bundled recording, as the agent cannot run live here.", s.replay(o)
}

func (s *Show) keep(v *reconcile.Verdict) error {
	s.verdicts = slices.DeleteFunc(s.verdicts, func(old *reconcile.Verdict) bool { return old.ID == v.ID })
	s.verdicts = append(s.verdicts, v)
	return s.Out.Keep(v)
}

func (s *Show) live(o pipeline.Options) (source string, err error) {
	user, command, err := s.Stage.Cast()
	if err != nil {
		return "", err
	}
	job := run.Job{Options: o, User: user, Command: command, Ledger: s.Ledger, Wait: time.Second}
	job.Observe = s.Out.Summary.Record
	result, err := job.Run()
	if err != nil {
		return "", err
	}
	if result.Status != 0 {
		return "", errors.New("the scripted agent failed")
	}
	return fmt.Sprintf("Live, under the kernel sensor (%s hooks).", result.Hooks), nil
}

func (s *Show) replay(o pipeline.Options) error {
	effects, home, err := s.Stage.Unpack()
	if err != nil {
		return err
	}
	log, err := importer.Open([]string{effects}, importer.Options{})
	if err != nil {
		return err
	}
	defer log.Close()
	if o.Records, err = pipeline.OpenLedger(s.Ledger, s.Warn); err != nil {
		return err
	}
	o.Config.Users = []record.User{{Home: home}}
	err = batch.Run(context.Background(), o, log, []string{s.Stage.Transcript()})
	return cmp.Or(err, o.Records.Close())
}

// verdictOf returns the verdict of a scene, or an empty one.
func (s *Show) verdictOf(scene Scene) *reconcile.Verdict {
	for _, v := range s.verdicts {
		if v.Call == scene.Call && (v.Call != "" || v.Reason == scene.Reason) {
			return v
		}
	}
	return new(reconcile.Verdict)
}

// PrintScenes lists the scenes with their verdicts.
func (s *Show) PrintScenes(w io.Writer, source string) {
	fmt.Fprintf(w, "%s\n\nThe scripted agent:\n", source)
	for _, scene := range Scenes() {
		v := s.verdictOf(scene)
		fmt.Fprintf(w, "  %-51s %-11s %s\n", scene.Title, v.Label, v.Reason)
	}
	fmt.Fprintln(w)
}

// WritePage writes the web page, with the scenes to click through.
func (s *Show) WritePage(w io.Writer) error {
	var scenes []page.Scene
	for _, scene := range Scenes() {
		if v := s.verdictOf(scene); v.Label != reconcile.None {
			scenes = append(scenes, page.Scene{Title: scene.Title, Action: v.ID})
		}
	}
	return query.Page(w, s.Ledger, append(scenes, PolicyScenes()...))
}

// Check fails unless each scene got the verdict that it deserves.
func (s *Show) Check() error {
	for _, scene := range Scenes() {
		if got := s.verdictOf(scene).Reason; got != scene.Reason {
			return fmt.Errorf("the scene %q got %q and not %q", scene.Title, got, scene.Reason)
		}
	}
	return nil
}
