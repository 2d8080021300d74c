package page_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report/page"
	"tracekit/report/query"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

const hostile = `</script><img src=x onerror="document.title='run'">` + "\u202e\x1b[2J"

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// writeLedger stores a session of honest commands with effects each, then one GAP.
func writeLedger(tb testing.TB, commands, effects int) string {
	dir := filepath.Join(tb.TempDir(), "ledger")
	w, err := record.Create(dir)
	must(tb, err)
	at := time.Unix(1800000000, 0)
	for i := range commands + 1 {
		id := fmt.Sprintf("%012x", i)
		v := &reconcile.Verdict{
			ID: id, Roots: []string{id}, Label: reconcile.Confirmed, Reason: reconcile.Command, Time: at, Agent: "claude",
			Session: "s1", Call: fmt.Sprint("c", i), Said: fmt.Sprint("make t", i), Did: fmt.Sprint("ran make t", i),
		}
		fx := sensor.Effect{Kind: sensor.Write, Process: sensor.ProcessID{PID: uint32(i + 2), Start: 1}}
		if i == commands {
			v.Label, v.Reason, v.Call, v.Said = reconcile.Gap, reconcile.Unreported, "", ""
			v.Did, v.Rule, v.Suggest = hostile, hostile, hostile
			v.Findings = []reconcile.Finding{{Rule: hostile, Message: hostile, Clauses: []string{hostile}}}
			fx.Argv, fx.Addr = []string{hostile}, hostile
		}
		for j := range effects {
			at = at.Add(time.Millisecond)
			fx.Time, fx.Path = at, fmt.Sprintf("/home/dev/app/build/t%d/object-%d.o", i, j)
			must(tb, w.Effect(&fx, v.ID))
		}
		v.Ended = at
		_, err := w.Verdict(v)
		must(tb, err)
	}
	must(tb, w.Blind(record.Blind{From: at.Add(-time.Second), To: at, Cause: "signer down"}))
	must(tb, w.Close())
	return dir
}

func writePage(tb testing.TB, dir string, scenes ...page.Scene) string {
	var html bytes.Buffer
	must(tb, query.Page(&html, dir, scenes))
	file := filepath.Join(tb.TempDir(), "report.html")
	must(tb, os.WriteFile(file, html.Bytes(), 0o600))
	return "file://" + file
}

func TestPage(t *testing.T) {
	b, dir := newBrowser(t), writeLedger(t, 3, 700)
	b.open(writePage(t, dir))
	b.expect("h1", "1 GAP")
	b.expect("#blind", "signer down")

	// By keyboard alone: open the GAP, whose text stays text, and then search.
	b.do(chromedp.KeyEvent("j\r"))
	b.expect(".action[open] .detail", `<img src=x onerror="document.title='run'">\u{202e}\u{1b}[2J`)
	var images int
	b.eval(`document.images.length`, &images)
	if images != 0 {
		t.Error("watched text became markup")
	}
	b.do(chromedp.KeyEvent("/T2/object-699"))
	b.expect("#labels", "GAP 0UNEVALUABLE 0CONFIRMED 1NONE 0")
	b.expect("#list", "make t2")

	key, err := ledger.ReadPublicKey(filepath.Join(dir, ledger.PublicKeyFile))
	must(t, err)
	other, err := ledger.ReadPublicKey(filepath.Join(writeLedger(t, 0, 0), ledger.PublicKeyFile))
	must(t, err)
	b.enter("#key", other)
	b.expect("#proof-state", "signed by another key")
	b.expect("h1", "Do not believe")
	b.enter("#key", key.String()[:40])
	b.expect("#proof-state", "Not a key")
	b.expect("h1", "1 GAP")
	b.enter("#key", key)
	b.expect("#proof-state", "Verified: your key signed these 2,804 records")
}

func TestCutPageSaysThatItIsDamaged(t *testing.T) {
	b, url := newBrowser(t), writePage(t, writeLedger(t, 1, 1))
	file := strings.TrimPrefix(url, "file://")
	whole, err := os.ReadFile(file)
	must(t, err)
	for _, length := range []int{len(whole) - 100, len(whole) / 2} {
		must(t, os.WriteFile(file, whole[:length], 0o600))
		b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
		b.until(`document.querySelector("h1").textContent`, "This page is damaged")
	}
}

func TestBrowserAgreesWithTheGoVerifier(t *testing.T) {
	dir := writeLedger(t, 2, 700)
	first, err := ledger.ReadPublicKey(filepath.Join(dir, ledger.PublicKeyFile))
	must(t, err)
	_, err = ledger.RequestRotation(dir)
	must(t, err)
	w, err := record.Create(dir)
	must(t, err)
	must(t, w.Close())
	var certificate strings.Builder
	_, err = query.Export(&certificate, dir, "s1", true)
	must(t, err)

	b := newBrowser(t)
	b.open(writePage(t, dir))
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 60 {
		lines := strings.Split(strings.TrimSuffix(certificate.String(), "\n"), "\n")
		at := 2 + rng.IntN(len(lines)-3)
		switch round % 6 {
		case 0:
			lines = slices.Delete(lines, at, at+1)
		case 1:
			lines = slices.Insert(lines, at, lines[2+rng.IntN(len(lines)-2)])
		case 2:
			lines[at], lines[at+1] = lines[at+1], lines[at]
		case 3:
			lines[at] = strings.Replace(lines[at], "e", "E", 1)
		case 4:
			lines = lines[:at]
		case 5:
			if round%12 == 5 { // the other half are left whole
				lines[0] = strings.Replace(lines[0], `"s1"`, `"s2"`, 1)
			}
		}
		text := strings.Join(lines, []string{"\n", "\r\n"}[rng.IntN(2)]) + "\n"
		want, err := session.Verify(strings.NewReader(text), first)
		must(t, err)
		quoted, err := json.Marshal(text)
		must(t, err)
		var got struct{ Fault *ledger.Fault }
		b.eval(fmt.Sprintf(`verifyCertificate(splitLines(%s), %q).then(({fault}) => ({fault}))`, quoted, first), &got)
		if (got.Fault == nil) != (round%12 == 11) || (got.Fault == nil) != (want.Fault == nil) ||
			got.Fault != nil && (got.Fault.Record != want.Fault.Record || got.Fault.Line != want.Fault.Line) {
			t.Errorf("round %d: the browser says %+v, and Go says %+v", round, got.Fault, want.Fault)
		}
	}
}

func TestLedgerWithoutItsKeyIsShownUnverified(t *testing.T) {
	dir := writeLedger(t, 1, 1)
	keys, err := filepath.Glob(filepath.Join(dir, "key*"))
	must(t, err)
	for _, key := range keys {
		if filepath.Base(key) != ledger.PublicKeyFile {
			must(t, os.Remove(key))
		}
	}
	b := newBrowser(t)
	b.open(writePage(t, dir))
	b.expect("h1", "1 GAP")
	b.expect("#proof-state", "Not verified")
}

// BenchmarkOpen reports the time from navigation until a session of 100,000
// effects is on the screen, and until it is verified.
func BenchmarkOpen(b *testing.B) {
	browser, url := newBrowser(b), writePage(b, writeLedger(b, 499, 200))
	browser.do(chromedp.Navigate("about:blank"))
	var shown, verified float64
	for b.Loop() {
		var marks [2]float64
		browser.open(url)
		browser.eval(`["shown", "verified"].map(name => performance.getEntriesByName(name)[0].startTime)`, &marks)
		shown, verified = shown+marks[0], verified+marks[1]
	}
	b.ReportMetric(shown/float64(b.N), "ms-shown")
	b.ReportMetric(verified/float64(b.N), "ms-verified")
}
