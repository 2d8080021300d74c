package record

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer"
	"tracekit/signer/ledger"
	"tracekit/transcript"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func must(tb testing.TB, errs ...error) {
	tb.Helper()
	for _, err := range errs {
		if err != nil {
			tb.Fatal(err)
		}
	}
}

func second[T any](_ T, err error) error { return err }

func TestLineageIsStoredOncePerRun(t *testing.T) {
	dir := t.TempDir()
	w, err := Create(dir)
	must(t, err)
	store := func(kind sensor.Kind, pid uint32, root string) error {
		e := sensor.Effect{Kind: kind, Time: noon, Process: sensor.ProcessID{PID: pid}}
		e.Lineage[0].PID = 1
		return w.Effect(&e, root)
	}
	must(t, store(sensor.Write, 7, "a"), store(sensor.Unlink, 7, "a"), store(sensor.Exec, 7, "a"),
		store(sensor.Write, 7, "b"), store(sensor.Write, 8, "b"), w.Close())
	var got []uint32
	must(t, Read(dir, func(r *Record) error {
		got = append(got, r.Effect.Lineage[0].PID)
		return nil
	}))
	if want := []uint32{1, 0, 1, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("the first ancestors are %v, want %v", got, want)
	}
}

func TestRoundTrip(t *testing.T) {
	dir := t.TempDir()
	w, err := Create(dir)
	must(t, err)
	effect := sensor.Effect{Kind: sensor.Write, Time: noon, Process: sensor.ProcessID{PID: 7, Start: 1}, Path: "/a\xff\n"}
	must(t,
		w.Start(Start{Mode: "run"}),
		w.Effect(&effect, "r1"),
		w.Effect(&effect, "r2"),
		w.Call(&transcript.Call{Session: "s", ID: "c", Output: "file body"}),
		second(w.Verdict(&reconcile.Verdict{ID: "v", Session: "s", Reason: reconcile.Pending})),
		second(w.Verdict(&reconcile.Verdict{ID: "v", Session: "s", Reason: reconcile.File, Roots: []string{"r1"}})),
		w.Other("novel", "", []int{1}),
		w.Stop(Stop{}),
		w.Close())

	var seen []string
	must(t, Read(dir, func(r *Record) error {
		if r.Effect != nil && !reflect.DeepEqual(*r.Effect, effect) || strings.Contains(string(r.Raw), "file body") {
			t.Errorf("stored %s", r.Raw)
		}
		seen = append(seen, r.Type+r.Root)
		return nil
	}))
	if got, want := strings.Join(seen, " "), "start effectr1 effectr2 call verdict verdict novel stop"; got != want {
		t.Errorf("read %q, want %q", got, want)
	}
	var reasons []reconcile.Reason
	must(t, LastVerdicts(dir, "", func(v *reconcile.Verdict) error {
		reasons = append(reasons, v.Reason)
		return nil
	}))
	if len(reasons) != 1 || reasons[0] != reconcile.File {
		t.Errorf("last verdicts: %v", reasons)
	}
}

// fill puts text in every field of type string below v, but for those named.
func fill(v reflect.Value, text string, skip ...string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(text)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text, skip...)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !slices.Contains(skip, v.Type().Name()+"."+field.Name) {
				fill(value, text, skip...)
			}
		}
	}
}

// A field added to one of these types fails this test until it is masked, or
// listed as tracekit's own text.
func TestEveryWatchedTextIsMasked(t *testing.T) {
	const secret = "hunter2secret"
	var all struct {
		Call    transcript.Call
		Verdict reconcile.Verdict
	}
	fill(reflect.ValueOf(&all).Elem(), "https://dev:"+secret+"@example.com/",
		"Call.Script", // never stored
		"Call.Agent", "Effect.Proto", "Finding.Rule", "Finding.Severity", "Finding.Action",
		"Verdict.ID", "Verdict.Agent", "Verdict.Within", "Verdict.Cause", "Verdict.Roots")
	before := fmt.Sprintf("%+v", all)
	mask := NewMask(nil)
	for _, masked := range []any{*mask.Call(&all.Call), *mask.Verdict(&all.Verdict)} {
		if text := fmt.Sprintf("%+v", masked); strings.Contains(text, secret) {
			t.Errorf("a secret survives in %s", text)
		}
	}
	if fmt.Sprintf("%+v", all) != before {
		t.Error("masking changed its input")
	}
}

type flakySigner struct {
	down  bool
	lines []string
}

func (s *flakySigner) Append(_ string, line []byte) error {
	if s.down {
		return fmt.Errorf("%w: disk full", signer.ErrUnavailable)
	}
	s.lines = append(s.lines, string(line))
	return nil
}
func (*flakySigner) Sync(context.Context) (ledger.Checkpoint, error) { return ledger.Checkpoint{}, nil }
func (*flakySigner) DigestKey() []byte                               { return nil }
func (*flakySigner) Close() error                                    { return nil }

func TestOutageKeepsVerdictsAndAdmitsTheRest(t *testing.T) {
	s := &flakySigner{down: true}
	w := NewWriter(s)
	for i := range 3 {
		must(t, w.Effect(&sensor.Effect{Kind: sensor.Write, Time: noon.Add(time.Duration(i) * time.Second)}, "r"))
	}
	must(t, second(w.Verdict(&reconcile.Verdict{ID: "gap"})))
	if !w.Behind() || !w.Lost() {
		t.Error("the writer does not know that it is behind")
	}
	s.down = false
	if w.Behind() || len(s.lines) != 2 || !strings.Contains(s.lines[0], `"id":"gap"`) {
		t.Fatalf("stored %q", s.lines)
	}
	const want = `{"type":"blind","blind":{"from":"2026-03-04T12:00:00Z","to":"2026-03-04T12:00:02Z",` +
		`"cause":"the ledger cannot be written: disk full","count":3}}`
	if s.lines[1] != want {
		t.Errorf("got  %s\nwant %s", s.lines[1], want)
	}
	s.down = true
	must(t, w.Stop(Stop{}))
	if w.Close() == nil {
		t.Error("Close hides a record that was never stored")
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	if _, err := Decode(ledger.Record{Data: []byte(`{"type":"start","start":{"format":2}}`)}); err == nil {
		t.Error("no error")
	}
}

func BenchmarkEffect(b *testing.B) {
	w, err := Create(b.TempDir())
	must(b, err)
	e := sensor.Effect{Kind: sensor.Write, Time: noon, Process: sensor.ProcessID{PID: 41234, Start: 912345678901}}
	e.Path = "/home/dev/project/src/main.go"
	for b.Loop() {
		must(b, w.Effect(&e, "0123456789ab"))
	}
	must(b, w.Close())
}
