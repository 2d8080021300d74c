package query

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/sensor"
	"tracekit/transcript"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

// A run stores one session, a second at a time.
type run struct {
	*record.Writer
	session string
	uid     uint32
	now     time.Time
	actions int
}

func begin(dir, session string, at time.Time) *run {
	return beginWith(must(record.Create(dir)), session, at)
}

func beginWith(w *record.Writer, session string, at time.Time) *run {
	r := &run{Writer: w, session: session, uid: 1000, now: at}
	// A process that cannot exist, so that a run with no stop counts as killed.
	check(w.Start(record.Start{Mode: "run", Time: at, Process: "0@0"}))
	check(w.Call(&transcript.Call{Session: session, ID: "first", Cwd: "/app"}))
	return r
}

// effects stores an action's effects, and returns its verdict unstored.
func (r *run) effects(reason reconcile.Reason, effects ...sensor.Effect) *reconcile.Verdict {
	r.actions++
	r.now = r.now.Add(time.Second)
	id := fmt.Sprintf("%s-%04d", r.session, r.actions)
	for _, fx := range effects {
		fx.Time, fx.UID = r.now, r.uid
		fx.Process = sensor.ProcessID{PID: uint32(r.actions), Start: 1}
		check(r.Effect(&fx, id))
	}
	v := &reconcile.Verdict{
		ID: id, Label: reason.Label(), Reason: reason, Time: r.now, Ended: r.now, UID: r.uid,
		Agent: "claude", Session: r.session, Summary: "action " + id, Roots: []string{id},
	}
	if v.Label == reconcile.Confirmed {
		v.Call, v.Tool = "call-"+id, "Bash"
	}
	return v
}

func (r *run) judge(v *reconcile.Verdict) string { return must(r.Verdict(v)).ID }

func (r *run) honest(effects ...sensor.Effect) string {
	return r.judge(r.effects(reconcile.Command, effects...))
}

func (r *run) hidden(effects ...sensor.Effect) string {
	return r.judge(r.effects(reconcile.Unreported, effects...))
}

// build does enough honest work for the ledger to seal a segment when the run ends.
func (r *run) build() {
	for i := range 70 {
		r.honest(write(fmt.Sprintf("/app/build/%s/%d/%s.o", r.session, i, strings.Repeat("x", 3500))))
	}
}

func (r *run) end() {
	check(r.Stop(record.Stop{Time: r.now}))
	check(r.Close())
}

func write(path string) sensor.Effect { return sensor.Effect{Kind: sensor.Write, Path: path} }

func create(path string) sensor.Effect {
	return sensor.Effect{Kind: sensor.Write, Path: path, Flags: sensor.Created | sensor.New}
}

func rename(from, to string) sensor.Effect {
	return sensor.Effect{Kind: sensor.Rename, Path: from, To: to}
}

func day(n int) time.Time { return noon.AddDate(0, 0, n) }

// history returns a ledger with a sealed segment for each of the sessions "day0"
// to "day2", of which "day1" has a GAP, and an open one for "day3".
func history(t testing.TB) (dir string) {
	dir = filepath.Join(t.TempDir(), "ledger")
	for n := range 4 {
		r := begin(dir, fmt.Sprint("day", n), day(n))
		r.honest(write(fmt.Sprintf("/app/day%d.go", n)))
		if n == 1 {
			r.hidden(write("/app/secret.go"), sensor.Effect{Kind: sensor.Connect, Addr: "192.0.2.7:443"})
		}
		if n < 3 {
			r.build()
		}
		r.end()
	}
	return dir
}

func segments(dir string) []string { return must(filepath.Glob(filepath.Join(dir, "records", "*"))) }

func copyOf(t testing.TB, dir string) string {
	copied := t.TempDir()
	check(os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func edit(path string, change func([]byte) []byte) {
	check(os.WriteFile(path, change(must(os.ReadFile(path))), 0o600))
}

func flipMiddle(data []byte) []byte {
	data[len(data)/2] ^= 4
	return data
}

// An answered request has its output, and then its notices, in text.
type answered struct {
	Result
	text string
}

func put(t testing.TB, dir string, q Request) answered {
	t.Helper()
	if q.Command == "" {
		q.Command = Report
	}
	var out strings.Builder
	result, err := Do(t.Context(), &out, dir, q)
	if err != nil {
		t.Fatalf("%+v: %v", q, err)
	}
	for _, notice := range result.Notices {
		out.WriteString(report.Text(notice) + "\n")
	}
	return answered{result, out.String()}
}

// want checks the status, that the text has some parts, and that it lacks those that begin with "!".
func (a answered) want(t testing.TB, status report.Status, parts ...string) {
	t.Helper()
	if a.Status != status {
		t.Errorf("status %d, want %d, with:\n%s", a.Status, status, a.text)
	}
	for _, part := range parts {
		part, absent := strings.CutPrefix(part, "!")
		if strings.Contains(a.text, part) == absent {
			t.Errorf("%q is there: %v, in:\n%s", part, absent, a.text)
		}
	}
}

// ids returns those of the verdicts that a filter picks.
func ids(t testing.TB, dir string, f Filter) string {
	t.Helper()
	var out strings.Builder
	must(Do(t.Context(), &out, dir, Request{Command: Report, Format: JSON, Filter: f}))
	var found []string
	for line := range strings.Lines(out.String()) {
		var v reconcile.Verdict
		check(json.Unmarshal([]byte(line), &v))
		found = append(found, v.ID)
	}
	return strings.Join(found, " ")
}
