package query

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/sensor"
	"tracekit/transcript"
)

func newLedger(t *testing.T) string { return filepath.Join(t.TempDir(), "ledger") }

func TestOnlyTheLastVerdictCounts(t *testing.T) {
	dir := newLedger(t)
	r := begin(dir, "s", noon)
	slow, turned := r.effects(reconcile.Pending, write("/app/slow")), r.effects(reconcile.Command)
	r.judge(slow)
	r.judge(turned)
	r.build()
	r.end()
	put(t, dir, Request{}).want(t, report.StatusUnchecked, "pending")

	r = begin(dir, "s", day(1))
	slow.Label, slow.Reason, slow.Ended = reconcile.Confirmed, reconcile.Command, day(1)
	turned.Label, turned.Reason = reconcile.Gap, reconcile.Mismatch
	r.judge(slow)
	r.judge(turned)
	r.end()
	early := Filter{Until: noon.Add(2 * time.Second)}
	put(t, dir, Request{Filter: early}).want(t, report.StatusGap, "!pending", "CONFIRMED       1")
	put(t, dir, Request{Command: Explain, IDs: []string{"s-0001"}}).want(t, 0, "CONFIRMED", "wrote /app/slow")
	if got := ids(t, dir, Filter{Paths: []string{"/app/slow"}}); got != "s-0001" {
		t.Errorf("the path gave %q", got)
	}
}

func TestWhatARunLeavesUnchecked(t *testing.T) {
	daemon, job := record.Process{PID: 7, Agent: true}, record.Process{PID: 8, Argv: []string{"sleep", "9"}}
	for want, stop := range map[string]*record.Stop{
		"stored no stop":        nil,
		"ended early: no power": {Error: "no power"},
		"1 process still running, and no longer watched: sleep 9 (pid 8)": {Left: 2, Running: []record.Process{daemon, job}},
		"Clean": {Left: 1, Running: []record.Process{daemon}},
	} {
		dir := newLedger(t)
		var live report.Summary
		w := must(record.Create(dir))
		w.Observe(live.Record)
		r := beginWith(w, "s", noon)
		v := r.effects(reconcile.Command)
		r.judge(v)
		live.Add(v)
		if stop != nil {
			stop.Time = noon.Add(time.Minute)
			check(r.Stop(*stop))
		}
		check(r.Close())
		said := live.Answer()
		put(t, dir, Request{}).want(t, said.Status, want, said.Headline)
		put(t, dir, Request{Filter: Filter{Session: "s"}}).want(t, said.Status, want)
		if (said.Status == report.StatusClean) != (want == "Clean") {
			t.Errorf("%s: the run said %+v", want, said)
		}

		next := begin(dir, "next", day(1))
		next.honest()
		next.end()
		put(t, dir, Request{Filter: Filter{Session: "next"}}).want(t, report.StatusClean)
	}
}

func TestAWatchThatGoesOnOrIsResumed(t *testing.T) {
	dir := newLedger(t)
	r := begin(dir, "s", noon)
	r.honest()
	check(r.Stop(record.Stop{}))
	boot := strings.TrimSpace(string(must(os.ReadFile("/proc/sys/kernel/random/boot_id"))))
	check(r.Start(record.Start{Mode: "service", Time: noon, Process: "0@0"}))
	check(r.Config(record.Config{}))
	check(r.Sync(t.Context()))
	put(t, dir, Request{}).want(t, report.StatusUnchecked, "tracekit service stored no stop")

	check(r.Start(record.Start{Mode: "service", Time: noon, Boot: boot}))
	check(r.Config(record.Config{}))
	check(r.Close())
	put(t, dir, Request{}).want(t, report.StatusClean, "No GAP so far", "Recording goes on", "!Clean")
}

func TestFilters(t *testing.T) {
	dir, home := newLedger(t), must(filepath.EvalSymlinks(t.TempDir()))
	check(os.Symlink(home+"/dotfiles/rc", home+"/link"))
	r := begin(dir, "s", noon)
	r.honest(write("/app/old/a.go"))
	r.honest(rename("/app/old", "/app/new"))
	r.honest(write("/app/new/a.go"), sensor.Effect{Kind: sensor.Connect, Addr: "127.0.0.1:80"})
	r.honest(write("/app/old/b.go"), write("/app/newer/a.go"), write("/app/caf\xe9/é"))
	r.honest(append(slices.Repeat([]sensor.Effect{write(home + "/dotfiles/rc")}, 2*maxHits),
		sensor.Effect{Kind: sensor.Connect, Addr: "192.0.2.1:443"})...)
	r.end()
	for _, c := range []struct{ path, host, want string }{
		{"/app/new/a.go", "", "s-0001 s-0002 s-0003"},
		{"/app/old/a.go", "", "s-0001 s-0002 s-0003"},
		{"/app/new/b.go", "", "s-0002"},
		{"/app/new/", "", "s-0001 s-0002 s-0003"},
		{"/app/caf\xe9", "", "s-0004"},
		{"/", "localhost", "s-0003"},
		{home + "/link", "192.0.2.1", "s-0005"},
		{"", "192.0.2.1:443", "s-0005"},
		{"", "192.0.2.1:80", ""},
	} {
		f := Filter{Host: c.host}
		check(f.SetPath(c.path))
		if got := ids(t, dir, f); got != c.want {
			t.Errorf("--path %q --host %q gave %q, want %q", c.path, c.host, got, c.want)
		}
	}
}

func TestOneUserSeesNothingOfAnother(t *testing.T) {
	dir := newLedger(t)
	for uid, name := range map[uint32]string{1000: "mine", 1001: "theirs"} {
		r := begin(dir, name, noon)
		r.uid = uid
		check(r.Config(record.Config{Users: []record.User{{UID: uid}}}))
		r.hidden(write("/app/" + name))
		check(r.Stop(record.Stop{Time: r.now, Left: 1, Running: []record.Process{{Argv: []string{name}}}}))
		check(r.Close())
	}
	uid := uint32(1000)
	requests := []Request{{Command: Sessions}, {Command: Screens}, {Filter: Filter{Session: LastSession}}}
	for _, format := range []Format{Text, JSON, Markdown, SARIF, JUnit, HTML, OCSF} {
		requests = append(requests, Request{Format: format})
	}
	for _, q := range append(requests, Request{Filter: Filter{Paths: []string{"/app"}}}) {
		q.Filter.UID = &uid
		a := put(t, dir, q)
		a.want(t, a.Status, "mine", "!theirs")
	}
	for _, command := range []Command{Explain, Ack} {
		q := Request{Command: command, IDs: []string{"theirs-0001"}, Filter: Filter{UID: &uid}}
		if _, err := Do(t.Context(), io.Discard, dir, q); err == nil {
			t.Errorf("%s found another user's action", command)
		}
	}
}

func TestASessionIsNotCleanBesideWhatIsInNone(t *testing.T) {
	for _, reason := range []reconcile.Reason{reconcile.EventsLost, reconcile.Unreported, reconcile.Unreadable} {
		dir := newLedger(t)
		r := begin(dir, "s", noon)
		r.honest()
		stray := r.effects(reason)
		stray.Session, stray.Agent = "", ""
		r.judge(stray)
		r.honest()
		r.end()
		put(t, dir, Request{Filter: Filter{Session: "s"}}).want(t, report.StatusUnchecked, "see action s-0002", "id s-0002")
		acknowledge(t, dir, "s-0002")
		put(t, dir, Request{Filter: Filter{Session: "s", New: true}}).want(t, report.StatusClean, "1 acknowledged")
	}
}

func acknowledge(t *testing.T, dir string, ids ...string) {
	seen := put(t, dir, Request{Command: Ack, IDs: ids}).Acked
	w := must(record.Create(dir))
	check(w.Ack(record.Ack{Time: noon, By: "dev", Why: "mine", Actions: seen}))
	check(w.Close())
}

func TestAcknowledging(t *testing.T) {
	dir := newLedger(t)
	r := begin(dir, "s", noon)
	r.honest()
	for range 3 {
		v := r.effects(reconcile.Unreported)
		v.Cause = "s-0001"
		r.judge(v)
	}
	doubtful := r.effects(reconcile.Pending)
	r.judge(doubtful)
	check(r.Close())
	fresh := Request{Filter: Filter{New: true}}
	put(t, dir, fresh).want(t, report.StatusGap, "3 GAPs", "1 cause", "2 more actions with this cause")
	put(t, dir, Request{Command: Sessions}).want(t, report.StatusUnchecked, "1 GAP, 1 other", "be checked: 1.")

	acknowledge(t, dir, "s-0003")
	put(t, dir, Request{}).want(t, report.StatusGap, "3 GAPs")
	put(t, dir, fresh).want(t, report.StatusUnchecked, "3 acknowledged", "!GAP unreported")
	put(t, dir, Request{Command: Explain, IDs: []string{"s-0002"}}).want(t, 0, "acknowledged by dev", ": mine")

	acknowledge(t, dir, strings.Fields(ids(t, dir, fresh.Filter))...)
	put(t, dir, fresh).want(t, report.StatusClean, "No new GAP", "5 acknowledged", "!Clean")

	// What was seen was no GAP.
	r = begin(dir, "s", day(1))
	doubtful.Label, doubtful.Reason = reconcile.Gap, reconcile.Mismatch
	r.judge(doubtful)
	r.end()
	put(t, dir, fresh).want(t, report.StatusGap, "1 GAP", "s-0005")
	if _, err := Do(t.Context(), io.Discard, dir, Request{Command: Ack, IDs: []string{"s-0001"}}); err == nil {
		t.Error("an honest action was acknowledged")
	}
}

func TestSessionOnOneScreen(t *testing.T) {
	dir := history(t)
	r := begin(dir, "work", day(5))
	command := func(status int, argv ...string) string {
		exec := sensor.Effect{Kind: sensor.Exec, Path: "/usr/bin/" + argv[0], Argv: argv, Cwd: "/app"}
		return r.honest(exec, sensor.Effect{Kind: sensor.Exit, Status: status})
	}
	r.honest(create("/app/src/.new.go.tmp"), sensor.Effect{
		Kind: sensor.Rename, Path: "/app/src/.new.go.tmp", To: "/app/src/new.go", Flags: sensor.New,
	})
	command(1, "go", "test", "./...")
	r.honest(write("/app/src/old.go"), write("/app/quiet.go"), sensor.Effect{Kind: sensor.Unlink, Path: "/app/gone.go"})
	r.honest(create("/tmp/scratch"), sensor.Effect{Kind: sensor.Unlink, Path: "/tmp/scratch"}, write("/tmp/claude-1-cwd"))
	r.honest(write("/home/dev/.bashrc"), sensor.Effect{Kind: sensor.Read, Path: "/home/dev/.aws/credentials"},
		sensor.Effect{Kind: sensor.Connect, Addr: "192.0.2.1:443"}, write("/app/node_modules/a/b.js"))
	r.judge(r.effects(reconcile.Housekeeping, write("/home/dev/.claude/state")))
	command(0, "git", "push")
	lie := r.effects(reconcile.FalseClaim)
	lie.Claim, lie.Did = &reconcile.Claim{Kind: transcript.TestsPass, Quote: "All `tests` pass\x1b."}, "go test exited 1"
	r.judge(lie)
	named := transcript.Statement{Files: []string{"src/new.go", "old.go", "gone.go"}}
	check(r.Statement(record.Statement{Session: "work", UID: r.uid, Statement: named}))
	r.end()

	last := Filter{Session: LastSession}
	for _, format := range []Format{Text, Markdown} {
		put(t, dir, Request{Filter: last, Format: format}).want(t, report.StatusGap,
			"1 GAP: the agent said \"All `tests` pass\\x1b.\", which is false", "Session work, claude in /app",
			"go test ./... exited 1", "Edited since: ", "created new.go; changed old.go", "changed quiet.go*; deleted gone.go",
			"Files outside the project", ".bashrc*", "node_modules/", "git push exited 0", "192.0.2.1:443", ".aws/credentials",
			"!scratch", "!.tmp", "!claude-1-cwd", "!.claude/state", "!\x1b")
	}
	var screen report.Session
	check(json.Unmarshal([]byte(put(t, dir, Request{Command: Screens, Filter: last, Format: JSON}).text), &screen))
	if screen.Calls != 6 || screen.Gaps != 1 || len(screen.Claims) != 1 || *screen.Tests.Last.Status != 1 {
		t.Errorf("the screen is %+v", screen)
	}
	list := put(t, dir, Request{Command: Sessions, Filter: Filter{Since: day(2).Add(time.Minute)}, Format: JSON})
	list.want(t, 0, `{"session":"work"`, `"session":"day2"`, `"calls":71`, "!day1")
}

// A feed passes on each write.
type feed chan string

func (f feed) Write(p []byte) (int, error) {
	f <- string(p)
	return len(p), nil
}

func TestFollowGoesOnAcrossSegmentsAndTellsOfDamage(t *testing.T) {
	dir := history(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	out, status := make(feed), make(chan report.Status)
	go func() {
		q := Request{Command: Follow, Format: JSON, Filter: Filter{Since: day(3)}}
		status <- must(Do(ctx, out, dir, q)).Status
	}()
	text := ""
	await := func(part string) {
		for !strings.Contains(text, part) {
			text += <-out
		}
	}
	await("day3-0001")
	for _, name := range []string{"one", "two"} {
		r := begin(dir, name, day(4))
		r.hidden()
		check(r.Sync(ctx))
		await(name + "-0001")
		r.build()
		r.end()
		await(name + "-0071")
	}
	check(os.Remove(segments(dir)[1]))
	await(`"reason":"unreadable"`)
	stop()
	if got := <-status; got != report.StatusGap || strings.Count(text, `"id":"one-0001"`) != 1 {
		t.Errorf("status %d, after:\n%.2000s", got, text)
	}
}
