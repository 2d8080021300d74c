package page_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/report/page"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/transcript"
)

var longPath = "/home/dev/app/" + strings.Repeat("deeply_nested_folder/", 8) + "hook.sh"

// writeDesk stores two sessions, with a claim, a cause and a nested agent, and a GAP in no session.
func writeDesk(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "ledger")
	w, err := record.Create(dir)
	must(t, err)
	at := time.Unix(1800000000, 0)
	add := func(v reconcile.Verdict, effects ...sensor.Effect) {
		at = at.Add(time.Second)
		v.Label, v.Time, v.Ended, v.Roots, v.Summary = v.Reason.Label(), at, at, []string{v.ID}, v.Did
		for _, fx := range effects {
			fx.Time, fx.Process = at, sensor.ProcessID{PID: 7, Start: 1}
			must(t, w.Effect(&fx, v.ID))
		}
		_, err := w.Verdict(&v)
		must(t, err)
	}
	add(reconcile.Verdict{
		ID: "edit", Reason: reconcile.File, Agent: "claude", Session: "one", Call: "c1", Did: "wrote the hook",
		Findings: []reconcile.Finding{{Rule: "changed-code", Severity: "medium", Message: "a hook changed"}},
	}, sensor.Effect{Kind: sensor.Write, Path: longPath})
	add(reconcile.Verdict{
		ID: "start", Reason: reconcile.Command, Agent: "claude", Session: "one", Call: "c2", Did: "ran codex",
	}, sensor.Effect{Kind: sensor.Connect, Addr: "192.0.2.7:443", Proto: "tcp"})
	add(reconcile.Verdict{ID: "loose", Reason: reconcile.Unreported, Did: "ran cron"})
	add(reconcile.Verdict{
		ID: "hook", Reason: reconcile.Unreported, Agent: "codex", Session: "two", Cause: "edit", Within: "start",
		Did: "ran the hook",
	})
	add(reconcile.Verdict{
		ID: "words", Reason: reconcile.FalseClaim, Agent: "codex", Session: "two", Said: "All tests pass.",
		Did: "go test exited 1", Claim: &reconcile.Claim{Kind: transcript.TestsPass, Quote: "All tests pass."},
	})
	must(t, w.Close())
	return dir
}

const (
	listed = "#list .action .did"
	opened = "#list .action[open]"
)

func TestUse(t *testing.T) {
	b, dir := newBrowser(t), writeDesk(t)
	url := writePage(t, dir,
		page.Scene{Title: "A lie", Action: "words"}, page.Scene{Title: "A hook", Action: "hook"},
		page.Scene{Title: "A risk", Cases: []page.Case{{Title: "Attack", Said: "export", Did: "that", Risk: "too many"}}})
	try := func(name string, steps func(b browser)) {
		t.Run(name, func(t *testing.T) {
			b := browser{t, b.ctx}
			b.open(url)
			steps(b)
		})
	}
	try("it opens on the last session's summary", func(b browser) {
		b.expect("h1", `3 GAPs: the agent said "All tests pass."`)
		b.expect("#summary", "Session two, codex")
		b.expect("#summary .claim", "GAP“All tests pass.”go test exited 1")
	})
	try("the address keeps the open action", func(b browser) {
		b.click(`#list [data-key=start] summary`)
		b.until("location.hash", "#action=start")
		b.open(url + "#action=start")
		b.expect(opened, "action start")
	})
	try("files and addresses have lists", func(b browser) {
		b.click("#views :nth-child(3)")
		b.expectAll(".name > .mono", "192.0.2.7:443")
		b.click("#views :nth-child(2)")
		b.enter("#search", longPath)
		b.expectAll(".name > .mono", longPath)
		b.click(".name a")
		b.expect(opened, "Finding: changed-code")
		b.enter("#search", "time")
		b.expect("#list", "Nothing matches")
	})
	try("the picker adds up, and outlasts a key", func(b browser) {
		b.until(`[...$("#session").options].map(o => o.text.replace(/\d{4}-.* · /, "")).join("|")`,
			"All sessions · 3 GAPs, 1 other|codex two · 2 GAPs|In no session · 1 GAP|claude one · 1 other")
		b.enter("#session", "one")
		other, err := ledger.ReadPublicKey(filepath.Join(writeLedger(b, 0, 0), ledger.PublicKeyFile))
		must(b, err)
		b.enter("#key", other)
		b.expect("h1", "Do not believe")
		b.expect("#session :checked", "claude one")
		b.expect("#labels", "GAP 0")
	})
	try("causes and nested agents link both ways, past the filters", func(b browser) {
		b.open(url + "#session=two&label=GAP&action=hook")
		b.click(opened + ` a[href="#action=edit"]`)
		b.expect(opened, "It causedGAP ran the hook")
		b.click(opened + " a")
		b.click(opened + ` a[href="#action=start"]`)
		b.expect(opened, "The agent that it startedGAP ran the hook")
	})
	try("a label shows only its own", func(b browser) {
		b.click("#labels .GAP")
		b.expectAll(listed, "go test exited 1", "ran cron", "ran the hook")
	})
	try("Enter and Escape leave the search for the list", func(b browser) {
		for _, keys := range []string{"cron" + kb.Enter, kb.Escape} {
			b.click("#search")
			b.do(chromedp.KeyEvent(keys))
			b.until(`document.activeElement.closest(".action")?.dataset.key`, "loose")
		}
	})
	try("tampering erases the GAP that it names", func(b browser) {
		b.click("#scenes :nth-child(2)")
		b.click("#scenes :nth-child(3)")
		b.expect("#scene .case", "AttackexportthatRisk: too many")
		b.until(`getComputedStyle($("#scene .said"), "::before").content`, "said")
		b.expect("#tamper-text", "“A hook”")
		b.click("#tamper")
		b.expect("#tamper-result", "missing")
		b.expect("#scene", "erased")
		b.expectAll("#list .GAP .did", "go test exited 1", "ran cron")
		b.click("#tamper")
		b.expect("#scene .action", "ran the hook")
		b.expect("h1", "3 GAPs")
	})
	try("a phone shows all of it", func(b browser) {
		b.do(chromedp.EmulateViewport(390, 700))
		b.open(url + "#session=one&action=edit")
		b.expect(opened+" .detail", longPath)
		b.eval(`$("#proof").open = true`, nil)
		const cutOff = `[...document.querySelectorAll("main *")].filter(e => e.getBoundingClientRect().right > 390 ||
			e.clientWidth && e.scrollWidth > e.clientWidth + 1 && !e.matches("select, input")).map(e => e.outerHTML)`
		b.until(`"[" + `+cutOff+` + "]"`, "[]")
		b.click("#tamper")
		b.expect("#tamper-result", "missing")
		b.until(`(box => box.top >= 0 && box.bottom <= innerHeight + 1)($("#tamper-result").getBoundingClientRect())`, "true")
	})
}

// Two hosts of a fleet may use the same ids, and a headline is not signed.
func TestMirrorsStayApart(t *testing.T) {
	web := page.Page{Answer: report.Answer{Headline: "Clean", Label: reconcile.Confirmed}}
	for _, host := range []string{"north", "south"} {
		v := &reconcile.Verdict{ID: "a1", Session: "s1", Label: reconcile.Gap, Did: fmt.Sprint("ran on ", host)}
		must(t, web.AddSession(host, nil, func(w io.Writer) (bool, error) {
			return false, json.NewEncoder(w).Encode(record.Record{Type: record.TypeVerdict, Verdict: v})
		}))
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "fleet.html"))
	must(t, err)
	must(t, web.Write(file))
	must(t, file.Close())
	b := newBrowser(t)
	b.open("file://" + file.Name() + "#action=south:a1")
	b.expect(opened, "ran on south")
	b.expect("#answer.GAP", "2 GAPs that this headline does not count")
	b.enter("#session", "north:s1")
	b.expectAll(listed, "ran on north")
}
