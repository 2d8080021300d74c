// Package logtest reads logs for the tests of each format.
package logtest

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tracekit/sensor"
	"tracekit/sensor/importer"
)

// A Result is everything that reading gave.
type Result struct {
	Effects []sensor.Effect
	Bad     []string
	Stats   importer.Stats
	Err     error
}

// ReadFiles reads the files to their end, and fails the test unless the effects
// form a proper stream.
func ReadFiles(t testing.TB, opts importer.Options, names ...string) (r Result) {
	t.Helper()
	opts.BadLine = func(err *importer.LineError) { r.Bad = append(r.Bad, fmt.Sprintf("%d: %v", err.Line, err.Err)) }
	reader, err := importer.Open(names, opts)
	if err != nil {
		return Result{Err: err}
	}
	defer reader.Close()
	for err == nil {
		var batch []sensor.Effect
		batch, err = reader.Next(t.Context())
		r.Effects = append(r.Effects, batch...)
	}
	r.Stats = reader.Stats()
	if !errors.Is(err, io.EOF) {
		r.Err = err
	}
	checkStream(t, r.Effects)
	return r
}

// Read is ReadFiles for a log made of the lines.
func Read(t testing.TB, opts importer.Options, lines ...string) Result {
	t.Helper()
	opts.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	return ReadFiles(t, opts, "-")
}

func checkStream(t testing.TB, effects []sensor.Effect) {
	t.Helper()
	open, imported, named := false, false, map[sensor.ProcessID]bool{}
	for _, e := range effects {
		switch {
		case e.Kind == sensor.Start:
			open, imported = true, e.Coverage.Lossy && e.Coverage.Source != "tracekit"
		case !open:
			t.Errorf("%s lies outside the watched time", e.AppendJSON(nil))
		case e.Kind == sensor.Stop:
			open = false
		case !imported || e.Kind == sensor.Loss:
		case e.Process.Start == 0, named[e.Process] == (e.Kind == sensor.Fork || e.Kind == sensor.Running):
			t.Errorf("%s: a process is named once, before its effects", e.AppendJSON(nil))
		}
		named[e.Process] = true
	}
	if open {
		t.Error("the stream has no Stop")
	}
}

// Brief returns a line for each effect of the kinds, or of any if there are
// none. A process is its pid, with a ' for each earlier holder of that pid.
func (r Result) Brief(kinds ...sensor.Kind) (lines []string) {
	holders := map[uint32][]sensor.ProcessID{}
	name := func(id sensor.ProcessID) string {
		if !slices.Contains(holders[id.PID], id) {
			holders[id.PID] = append(holders[id.PID], id)
		}
		return fmt.Sprint(id.PID, strings.Repeat("'", slices.Index(holders[id.PID], id)))
	}
	for _, e := range r.Effects {
		words := []string{e.Kind.String(), name(e.Process), e.Path, e.To, e.Proto, e.Addr}
		switch e.Kind {
		case sensor.Start:
			words[1] = e.Coverage.Kinds.String()
		case sensor.Stop:
			words[1] = ""
		case sensor.Loss:
			words[1] = fmt.Sprint(e.Count, " ", e.Loss.Cause)
		case sensor.Fork, sensor.Running:
			words[1] += "<" + name(e.Parent)
		case sensor.Exit:
			words[2] = fmt.Sprint(e.Status)
		case sensor.Exec:
			words = append(words, fmt.Sprintf("%q", e.Argv), e.Fidelity.String(), e.Script)
		}
		words = append(words, (e.Flags &^ sensor.ByName).String())
		if len(kinds) == 0 || slices.Contains(kinds, e.Kind) {
			lines = append(lines, strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " "))
		}
	}
	return lines
}

// Expect compares Brief with want, which has a line for each effect.
func (r Result) Expect(t testing.TB, want string, kinds ...sensor.Kind) {
	t.Helper()
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(want)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	if diff := cmp.Diff(lines, r.Brief(kinds...)); diff != "" || r.Err != nil {
		t.Errorf("error %v, bad lines %q, effects (-want +got):\n%s", r.Err, r.Bad, diff)
	}
}

// Fuzz checks that any log of the format gives a proper stream.
func Fuzz(f *testing.F, format string, seeds ...string) {
	f.Add(strings.Join(seeds, "\n"))
	f.Fuzz(func(t *testing.T, log string) { Read(t, importer.Options{Format: format}, log) })
}
