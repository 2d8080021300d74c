package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tracekit/reconcile"
)

type senderFunc func(Notice)

func (f senderFunc) Send(_ context.Context, n Notice) error {
	f(n)
	return nil
}

func gap(id, cause string) *reconcile.Verdict {
	return &reconcile.Verdict{ID: id, Cause: cause, Label: reconcile.Gap, Reason: reconcile.Unreported}
}

func TestEachCauseIsToldOnce(t *testing.T) {
	risk := func(id, severity string) *reconcile.Verdict {
		return &reconcile.Verdict{ID: id, Label: reconcile.Confirmed, Findings: []reconcile.Finding{{Severity: severity}}}
	}
	var got []string
	n := New(func(err error) { t.Error(err) })
	n.Use(senderFunc(func(notice Notice) { got = append(got, notice.ID+" "+string(notice.Label)) }))
	for _, v := range []*reconcile.Verdict{
		gap("a", ""), gap("a", ""), gap("b", "a"), gap("c", "x"), gap("d", "x"), risk("a", "high"),
		risk("e", "low"), risk("f", "high"), risk("f", "high"), gap("f", ""), {ID: "g", Label: reconcile.Unevaluable},
	} {
		n.Verdict(v)
	}
	n.Close()
	if want := []string{"a GAP", "c GAP", "f CONFIRMED", "f GAP"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAStuckSenderHoldsUpNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const alarms = 1000
		var slow, quick int64
		n, began := New(func(err error) { t.Error(err) }), time.Now()
		n.Use(senderFunc(func(Notice) { quick++ }), senderFunc(func(notice Notice) {
			time.Sleep(time.Second)
			slow += 1 + notice.Dropped
		}))
		for i := range alarms {
			n.Verdict(gap(fmt.Sprint(i), ""))
			synctest.Wait()
		}
		if quick != alarms || time.Since(began) > 0 {
			t.Errorf("%d notices in %v", quick, time.Since(began))
		}
		time.Sleep(time.Hour)
		n.Close()
		if slow != alarms {
			t.Errorf("the slow sender was told of %d", slow)
		}
	})
}

func TestWatchedTextStaysText(t *testing.T) {
	out, v := filepath.Join(t.TempDir(), "out"), gap("a", "")
	v.Summary = "$(touch x) <!channel> \x1b[2J"
	posted := make(chan []byte, 2)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted <- body
		if len(posted) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	retryPauses = []time.Duration{0}
	headline, _ := headline(v)
	for _, sender := range []Sender{Command{"sh", "-c", `cat >"$0"`, out}, Webhook(server.URL)} {
		if err := sender.Send(t.Context(), newNotice(v, headline, "a")); err != nil {
			t.Fatal(err)
		}
	}
	piped, _ := os.ReadFile(out)
	for _, body := range [][]byte{piped, <-posted, <-posted} {
		var notice Notice
		err := json.Unmarshal(body, &notice)
		escaped := strings.Contains(notice.Text, "$(touch x) &lt;!channel&gt;")
		if err != nil || !escaped || strings.Contains(notice.Text, "\x1b") {
			t.Errorf("got %s, %v", body, err)
		}
	}
}

func TestAFailureDoesNotShowTheWebhook(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	retryPauses = nil
	err := Webhook(server.URL+"/secret").Send(t.Context(), Notice{})
	if err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}
