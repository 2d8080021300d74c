package ocsf

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/reconcile"
	"tracekit/sensor"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func events(t *testing.T, write func(*Writer) error) (all []event, text string) {
	t.Helper()
	var out strings.Builder
	w := NewWriter(&out, Source{Host: "desk", Version: "1"})
	if err := write(w); err != nil {
		t.Fatal(err)
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		var e event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		all = append(all, e)
	}
	return all, out.String()
}

func TestEveryKindOfEffect(t *testing.T) {
	want := map[sensor.Kind]int{
		sensor.Fork: 100701, sensor.Exec: 100701, sensor.Exit: 100702, sensor.Control: 100703, sensor.Running: 100799,
		sensor.Mkdir: 100101, sensor.Link: 100101, sensor.Read: 100102, sensor.Write: 100103, sensor.Unlink: 100104,
		sensor.Rename: 100105, sensor.Chmod: 100107, sensor.Connect: 400101, sensor.Listen: 400107, sensor.Loss: 200401,
	}
	for kind := sensor.Fork; kind <= sensor.Stop; kind++ {
		all, text := events(t, func(w *Writer) error { return w.Effect(&sensor.Effect{Kind: kind, Time: noon}) })
		if len(all) != min(want[kind], 1) {
			t.Fatalf("%s gives %q", kind, text)
		}
		for _, e := range all {
			if e.TypeUID != want[kind] || e.Time != noon.UnixMilli() {
				t.Errorf("%s gives %s", kind, text)
			}
		}
	}
}

func TestLaterEffectsNameTheProgramAndStayText(t *testing.T) {
	const hostile = "/a\x1b[2J\u009b\u202e\U000e0041"
	shell, child := sensor.ProcessID{PID: 7, Start: 1}, sensor.ProcessID{PID: 8, Start: 2}
	all, text := events(t, func(w *Writer) (err error) {
		for _, e := range []sensor.Effect{
			{Kind: sensor.Exec, Process: shell, Path: "/bin/sh", Argv: []string{"sh", "-c", "a b"}},
			{Kind: sensor.Fork, Process: child, Parent: shell},
			{Kind: sensor.Rename, Process: child, Parent: shell, Path: hostile, To: "/b"},
			{Kind: sensor.Connect, Process: child, Addr: "[::1]:53", Proto: "udp"},
		} {
			err = w.Effect(&e)
		}
		return err
	})
	rename := all[2]
	renamer := rename.Actor.Process
	got := fmt.Sprint(all[0].Process.CmdLine, ";", renamer.Name, renamer.PID, *all[3].DstEndpoint)
	if got != "sh -c 'a b';sh8 {::1 53 }" || rename.File.Path != hostile || rename.FileResult.Path != "/b" {
		t.Errorf("got %s in\n%s", got, text)
	}
	if strings.ContainsAny(text, "\x1b\u009b\u202e\U000e0041") {
		t.Errorf("unsafe output %q", text)
	}
}

func TestEditionsOfAVerdict(t *testing.T) {
	risk := []reconcile.Finding{{Rule: "secret-read", Severity: "medium", Message: "read a key"}}
	all, _ := events(t, func(w *Writer) (err error) {
		for _, v := range []reconcile.Verdict{
			{ID: "a", Label: reconcile.Confirmed, Reason: reconcile.Command},
			{ID: "b", Label: reconcile.Confirmed, Reason: reconcile.Command, Findings: risk},
			{ID: "b", Label: reconcile.Confirmed, Reason: reconcile.Command, Findings: risk},
			{ID: "b", Label: reconcile.Gap, Reason: reconcile.Mismatch, Findings: risk},
			{ID: "b", Label: reconcile.Gap, Reason: reconcile.Mismatch, Host: "other", Cause: "c"},
		} {
			err = w.Verdict(&v)
		}
		return err
	})
	var got []string
	for _, e := range all {
		words := []string{e.ActivityName, e.FindingInfo.UID, e.Severity, e.Device.Name, e.Metadata.CorrelationUID}
		got = append(got, strings.Join(words, " "))
	}
	want := []string{
		"Create b/secret-read/1 Medium desk b", "Create b High desk b", "Update b/secret-read/1 Medium desk b",
		"Create b High other c",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
