package page_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"tracekit/internal/kerneltest"
)

type browser struct {
	testing.TB
	ctx context.Context
}

func newBrowser(tb testing.TB) browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		kerneltest.Skip(tb, "the page's tests need chromium")
	}
	// As root, chromedp turns Chromium's sandbox off, which it needs in order to start.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.WindowSize(1200, 900))
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	tb.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	tb.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	tb.Cleanup(stop)
	return browser{tb, ctx}
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b, chromedp.Do(b.ctx, actions...))
}

func (b browser) open(url string) {
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
	b.do(chromedp.WaitReady(chromedp.CSS(`body[data-state=verified]`)))
}

func (b browser) eval(script string, result any) {
	b.Helper()
	script = "Promise.resolve(" + script + ").then(v => JSON.stringify(v ?? null))"
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	must(b, err)
	must(b, json.Unmarshal([]byte(text), &result))
}

// until waits until the text that a script gives holds want.
func (b browser) until(script, want string) {
	b.Helper()
	var got string
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		b.eval("String("+script+")", &got)
		if strings.Contains(got, want) {
			return
		}
	}
	b.Fatalf("%s is %q, want %q", script, got, want)
}

// expect waits until an element's text holds want.
func (b browser) expect(selector, want string) {
	b.Helper()
	b.until(fmt.Sprintf(`$(%q)?.textContent`, selector), want)
}

// expectAll waits until the texts of all that a selector finds are just those.
func (b browser) expectAll(selector string, want ...string) {
	b.Helper()
	script := fmt.Sprintf(`"[" + [...document.querySelectorAll(%q)].map(e => e.textContent).join("|") + "]"`, selector)
	b.until(script, "["+strings.Join(want, "|")+"]")
}

func (b browser) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// enter sets a field, as pasting or picking does.
func (b browser) enter(selector string, value any) {
	b.Helper()
	const script = `($(%[1]q).value = %[2]q, ["input", "change"].map(name => $(%[1]q).dispatchEvent(new Event(name))))`
	b.eval(fmt.Sprintf(script, selector, value), nil)
}
