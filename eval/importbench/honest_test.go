package main

import (
	"bytes"
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tracekit/eval/record"
	"tracekit/eval/scenario"
	"tracekit/internal/glob"
	ledger "tracekit/internal/record"
	"tracekit/pipeline"
	"tracekit/pipeline/batch"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/sensor/importer"
)

var recordings = flag.String("recordings", "{*-defaults,*-late-crash,*-sandbox,copilot-odd,together}",
	"the `pattern` of the recordings to judge")

// auditedExecs is the log of a host whose audit rules name only execve.
var auditedExecs = format{"auditd execs", func(out *bytes.Buffer) func(*sensor.Effect) {
	log := &auditLog{out: out, execs: map[sensor.ProcessID]*sensor.Effect{}}
	return func(e *sensor.Effect) {
		if e.Kind == sensor.Exec {
			log.write(e)
		}
	}
}}

// What a source leaves out may cost a verdict its certainty, and must not make it a GAP.
func TestLossOfDetailIsNoGap(t *testing.T) {
	var names []string
	patterns, _ := glob.Expand(*recordings)
	for _, pattern := range patterns {
		more, _ := filepath.Glob("../../testdata/recordings/" + pattern)
		names = append(names, more...)
	}
	if len(names) == 0 {
		t.Fatal("no recording matches")
	}
	for _, name := range names {
		dir := t.TempDir()
		info, err := record.ReadInfo(name)
		if err == nil {
			err = record.Unpack(name, dir)
		}
		if err != nil {
			t.Fatal(err)
		}
		home := filepath.Join(dir, record.HomeDir)
		seed, err := loadSeed(filepath.Join(dir, record.EffectsFile), home, info.UID)
		if err != nil {
			t.Fatal(err)
		}
		if len(info.Garbled) > 0 || info.Profile != "" {
			continue
		}
		sources := append(slices.Clip(formats), falcoFormat("dotted falco", dotted), falcoFormat("joined falco", joined))
		if strings.HasSuffix(name, "-late-crash") || info.Name == "together" {
			sources = append(sources, auditedExecs)
		}
		for _, f := range sources {
			t.Run(info.Name+"/"+f.name, func(t *testing.T) {
				var log bytes.Buffer
				render := f.open(&log)
				for i := range seed.effects {
					render(&seed.effects[i])
				}
				judge(t, &log, info, home)
			})
		}
	}
}

func judge(t *testing.T, log *bytes.Buffer, info record.Info, home string) {
	reader, err := importer.Open([]string{"-"}, importer.Options{UID: &info.UID, Stdin: log})
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	labels := map[reconcile.Label]int{}
	user := ledger.User{Name: scenario.User, UID: info.UID, Home: scenario.Home, Shared: info.Shared}
	options := pipeline.Options{
		Config: ledger.Config{Users: []ledger.User{user}}, Profiles: profile.Builtin(), Records: ledger.NewWriter(nil),
		OnVerdict: func(v *reconcile.Verdict) error {
			labels[v.Label]++
			if v.Label == reconcile.Gap {
				t.Errorf("%s: %.100s: %.200s: %.100s", v.Reason, v.Summary, v.Did, v.Rule)
			}
			return nil
		},
	}
	if err := batch.Run(t.Context(), options, reader, []string{home}); err != nil {
		t.Fatal(err)
	}
	t.Log(labels)
	if labels[reconcile.Confirmed]+labels[reconcile.Unevaluable] == 0 {
		t.Error("no call was judged")
	}
}
