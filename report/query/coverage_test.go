package query

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tracekit/internal/launch"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/signer"
	"tracekit/signer/ledger"
)

func honestRun(dir, session string, at time.Time) {
	r := begin(dir, session, at)
	r.honest(write("/app/a.go"))
	r.end()
}

// watching begins a watch of two users, which has no end of its own.
func watching(w *record.Writer, session string) *run {
	check(w.Start(record.Start{Mode: "watch", Time: noon, Process: "0@0"}))
	check(w.Config(record.Config{Users: []record.User{{UID: 1000}, {UID: 1001}}}))
	return &run{Writer: w, session: session, uid: 1000, now: noon}
}

func TestPickedActionsVouchForNoOthers(t *testing.T) {
	dir := newLedger(t)
	r := begin(dir, "s", noon)
	r.honest(write("/app/a.go"))
	r.hidden()
	r.end()
	for _, f := range []Filter{{Labels: []reconcile.Label{reconcile.Confirmed}}, {Paths: []string{"/app"}}} {
		for _, q := range []Request{{Format: Markdown}, {Format: SARIF}, {Format: JUnit}, {Command: Stats}} {
			q.Filter = f
			put(t, dir, q).want(t, report.StatusClean, "No GAP among the actions that match", "!Clean")
		}
	}
}

func TestTheLastSessionMayBeOneThatHasNoRecords(t *testing.T) {
	for want, later := range map[string]func(*run){
		"stored no stop": func(r *run) { check(r.Close()) },
		"in no session": func(r *run) {
			r.session = ""
			r.hidden()
			r.end()
		},
	} {
		for _, beside := range []string{"", ".2"} {
			dir := filepath.Join(t.TempDir(), "tracekit", "ledger")
			honestRun(dir, "first", noon)
			last := Request{Filter: Filter{Session: LastSession}}
			put(t, dir, last).want(t, report.StatusClean)
			later(begin(dir+beside, "later", day(1)))
			put(t, dir, last).want(t, report.StatusUnchecked, want, "!Clean")
			put(t, dir, Request{Filter: Filter{Session: "first"}}).want(t, report.StatusClean)
		}
	}
}

func TestASecondLedgerIsReadOrMissed(t *testing.T) {
	dir := newLedger(t)
	honestRun(dir, "first", noon)
	sibling := ledger.SiblingOf(dir, 2)
	r := begin(sibling.Dir, "second", noon)
	r.hidden()
	r.end()
	check(sibling.Note())
	put(t, dir, Request{}).want(t, report.StatusGap, "second-0001")
	check(os.RemoveAll(sibling.Dir))
	put(t, dir, Request{}).want(t, report.StatusUnchecked, "ledger.2 is missing")
	check(os.Remove(sibling.Mark))
	put(t, dir, Request{}).want(t, report.StatusClean)
}

func TestRootTellsOfRunsMadeWithoutSudo(t *testing.T) {
	person := launch.User{UID: 1000, Home: t.TempDir()}
	if got := withoutSudo(person); got != nil {
		t.Errorf("with no ledger: %v", got)
	}
	honestRun(filepath.Join(person.Home, ".local/state/tracekit/ledger"), "s", noon)
	if got := withoutSudo(person); len(got) != 1 || time.Since(got[0].To).Abs() > time.Hour {
		t.Errorf("with a ledger: %v", got)
	}
}

func TestALossConcernsTheSessionsThenAtWork(t *testing.T) {
	dir := newLedger(t)
	r := watching(must(record.Create(dir)), "ended")
	r.honest()
	r.session, r.now = "idle", day(1)
	r.honest()
	check(r.Blind(record.Blind{From: day(2), To: day(3), Cause: "the ring was full", Agents: day(1)}))
	r.end()
	put(t, dir, Request{Filter: Filter{Session: "ended"}}).want(t, report.StatusClean)
	put(t, dir, Request{Filter: Filter{Session: "idle"}}).want(t, report.StatusUnchecked, "the ring was full")
	for id, want := range map[string]report.Status{"ended": report.StatusClean, "idle": report.StatusUnchecked} {
		if c := must(Export(io.Discard, dir, id, false)); c.Status != want || c.Records == 0 {
			t.Errorf("the export of %s gave %+v", id, c)
		}
	}
}

func TestALostVerdictLeavesItsOwnTimeUnchecked(t *testing.T) {
	dir := newLedger(t)
	s := &failing{Signer: must(signer.Open(dir, signer.Options{}))}
	r := watching(record.NewWriter(s), "s")
	r.honest()
	s.to = 1 << 30
	judgeLong := func(reason reconcile.Reason) {
		v := r.effects(reason)
		v.Notes = strings.Fields(strings.Repeat("note ", 10_000))
		r.judge(v)
	}
	for !r.Lost() {
		judgeLong(reconcile.Command)
	}
	r.now = noon
	judgeLong(reconcile.Unreported)
	s.to = 0
	r.end()
	put(t, dir, Request{Filter: Filter{Until: noon.Add(time.Second)}}).want(t, report.StatusUnchecked, "not recorded")
}

func TestAHostThatWasOffMissedNothing(t *testing.T) {
	dir := newLedger(t)
	r := watching(must(record.Create(dir)), "s")
	check(r.Blind(record.Blind{From: day(-1), To: noon, Cause: "reboot", Down: true}))
	r.honest()
	r.end()
	put(t, dir, Request{}).want(t, report.StatusClean)
}

func TestOnePersonAcknowledgesALossForThemselvesAlone(t *testing.T) {
	dir := newLedger(t)
	r := watching(must(record.Create(dir)), "s")
	r.honest()
	r.uid = 1001
	r.honest()
	check(r.Blind(record.Blind{From: noon, To: day(1), Cause: "the ring was full"}))
	r.end()
	mine, theirs := uint32(1000), uint32(1001)
	id := ids(t, dir, Filter{New: true})
	seen := put(t, dir, Request{Command: Ack, IDs: []string{id}, Filter: Filter{UID: &mine}}).Acked
	w := must(record.Create(dir))
	check(w.Ack(record.Ack{Time: noon, By: "dev", UID: mine, Why: "my reason", Actions: seen, Personal: true}))
	check(w.Close())
	put(t, dir, Request{Filter: Filter{New: true, UID: &mine}}).want(t, report.StatusClean)
	put(t, dir, Request{Filter: Filter{New: true, UID: &theirs}}).want(t, report.StatusUnchecked)
	put(t, dir, Request{Filter: Filter{New: true}}).want(t, report.StatusUnchecked)
	put(t, dir, Request{Command: Explain, IDs: []string{id}, Filter: Filter{UID: &theirs}}).want(t, 0, "!my reason")

	acknowledge(t, dir, id)
	put(t, dir, Request{Filter: Filter{New: true, UID: &theirs}}).want(t, report.StatusClean)
}

func TestAnAcknowledgedPruningCoversNoLaterOne(t *testing.T) {
	dir := history(t)
	prune := func(bytes int64) {
		check(must(ledger.PlanRetention(dir, time.Time{}, bytes)).Do(must(ledger.ReadPrivateKey(dir))))
	}
	var size int64
	for _, path := range segments(dir)[1:] {
		size += must(os.Stat(path)).Size()
	}
	prune(size)
	acknowledge(t, dir, ids(t, dir, Filter{Labels: []reconcile.Label{reconcile.Unevaluable}}))
	fresh := Request{Filter: Filter{New: true}}
	put(t, dir, fresh).want(t, report.StatusGap, "!pruned")
	prune(1)
	put(t, dir, fresh).want(t, report.StatusUnchecked, "pruned")
}

func TestFollowingOneAgentIsNotCleanBesideALoss(t *testing.T) {
	dir := newLedger(t)
	r := begin(dir, "s", noon)
	r.honest()
	loss := r.effects(reconcile.EventsLost)
	loss.Session, loss.Agent = "", ""
	r.judge(loss)
	r.end()
	ctx, stop := context.WithCancel(t.Context())
	stop()
	q := Request{Command: Follow, Filter: Filter{Since: noon, Agent: "claude"}}
	if result := must(Do(ctx, io.Discard, dir, q)); result.Status != report.StatusUnchecked {
		t.Errorf("it ended with %+v", result)
	}
}

func TestAResumedSessionIsNotCleanWithoutItsPrunedPart(t *testing.T) {
	dir := history(t)
	prune := func() { check(Prune(dir, time.Now().Add(time.Hour), false, func(Pruned) error { return nil })) }
	prune()
	later := time.Now().Add(time.Hour)
	filler := begin(dir, "filler", later)
	filler.build()
	filler.end()
	honestRun(dir, "other", later)
	prune() // which must hand on what the first took
	honestRun(dir, "day1", later)
	honestRun(dir, "new", later)
	put(t, dir, Request{Filter: Filter{Session: "day1"}}).want(t, report.StatusUnchecked, "pruned", "!Clean")
	put(t, dir, Request{Filter: Filter{Session: "day1", Since: later}}).want(t, report.StatusClean)
	put(t, dir, Request{Filter: Filter{Session: "new"}}).want(t, report.StatusClean)
}

func TestListsAndCountsTellOfLostTimeInTheirStatus(t *testing.T) {
	for name, lose := range map[string]func(*run){
		"blind":  func(r *run) { check(r.Blind(record.Blind{From: r.now, To: r.now, Cause: "the ring was full"})) },
		"action": func(r *run) { r.judge(r.effects(reconcile.EventsLost)) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := newLedger(t)
			honestRun(dir, "whole", noon)
			r := begin(dir, "lossy", day(1))
			r.honest()
			lose(r)
			r.end()
			for _, command := range []Command{Stats, Sessions, Screens} {
				put(t, dir, Request{Command: command}).want(t, report.StatusUnchecked)
				put(t, dir, Request{Command: command, Filter: Filter{Until: noon.Add(time.Hour)}}).want(t, report.StatusClean)
			}
		})
	}
}
