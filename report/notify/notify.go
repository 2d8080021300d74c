// Package notify tells people of an alarm at once: by a command, a webhook or a
// desktop notice.
//
// A [Notifier] takes masked verdicts and never waits. It gives one [Notice] for each
// cause to each [Sender], which has a queue and a goroutine of its own.
package notify

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile"
	"tracekit/report"
)

const (
	// maxQueued is how many notices wait for one sender. The next one counts those that found no room.
	maxQueued = 256
	// maxCauses is how many of the latest causes are known to have been told.
	maxCauses = 1 << 14
	// sendTime bounds one attempt, and closeTime the wait for the last notices.
	sendTime, closeTime = 15 * time.Second, 3 * time.Second
)

// A Notice is one alarm. Its texts are the watched party's, masked.
type Notice struct {
	// Text says it all in one line. It has &, < and > escaped, as chat services and desktops expect.
	Text string `json:"text"`
	// Cause is what the notice is about: the verdict's cause, or else its id.
	Cause string `json:"cause"`
	// Dropped counts earlier notices that were not sent, because too many waited.
	Dropped int64 `json:"dropped,omitempty"`

	ID       string              `json:"id"`
	Label    reconcile.Label     `json:"label"`
	Reason   reconcile.Reason    `json:"reason"`
	Time     time.Time           `json:"time"`
	Host     string              `json:"host"`
	UID      uint32              `json:"uid"`
	Agent    string              `json:"agent"`
	Session  string              `json:"session"`
	Said     string              `json:"said,omitempty"`
	Did      string              `json:"did,omitempty"`
	Findings []reconcile.Finding `json:"findings,omitempty"`
}

// A Sender delivers notices, one at a time.
type Sender interface {
	Send(context.Context, Notice) error
}

// A Notifier is safe for concurrent use.
type Notifier struct {
	warn    func(error)
	sending sync.WaitGroup

	mu     sync.Mutex
	told   recent.Map[string, bool]
	queues []*queue
}

type queue struct {
	notices chan Notice
	dropped atomic.Int64
}

// New returns a notifier with no senders, which gives warn their failures.
func New(warn func(error)) *Notifier { return &Notifier{warn: warn} }

// Use replaces the senders. The earlier ones finish what they have been given.
func (n *Notifier) Use(senders ...Sender) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, q := range n.queues {
		close(q.notices)
	}
	n.queues = nil
	for _, sender := range senders {
		q := &queue{notices: make(chan Notice, maxQueued)}
		n.queues = append(n.queues, q)
		n.sending.Go(func() { n.send(sender, q) })
	}
}

func (n *Notifier) send(sender Sender, q *queue) {
	for notice := range q.notices {
		notice.Dropped = q.dropped.Swap(0)
		if notice.Dropped > 0 {
			notice.Text += fmt.Sprintf(" (%d more: tracekit report --new)", notice.Dropped)
		}
		ctx, cancel := context.WithTimeout(context.Background(), sendTime)
		if err := sender.Send(ctx, notice); err != nil {
			n.warn(fmt.Errorf("the notice of %s was not delivered: %w", notice.ID, err))
		}
		cancel()
	}
}

// Verdict tells of a GAP, or of a finding that is high or fails a run, unless its cause has been told.
func (n *Notifier) Verdict(v *reconcile.Verdict) {
	headline, alarm := headline(v)
	if !alarm {
		return
	}
	cause := cmp.Or(v.Cause, v.ID)
	// A GAP is news even where a finding has been told, but not the other way round.
	gapKey, findingKey := "gap "+cause, "finding "+cause
	n.mu.Lock()
	defer n.mu.Unlock()
	_, gapTold := n.told.Get(gapKey)
	_, findingTold := n.told.Get(findingKey)
	switch {
	case gapTold, findingTold && v.Label != reconcile.Gap:
		return
	case v.Label == reconcile.Gap:
		n.told.Put(gapKey, true, maxCauses)
	default:
		n.told.Put(findingKey, true, maxCauses)
	}
	notice := newNotice(v, headline, cause)
	for _, q := range n.queues {
		select {
		case q.notices <- notice:
		default:
			q.dropped.Add(1)
		}
	}
}

// Close waits a short while for the notices so far.
func (n *Notifier) Close() {
	n.Use()
	sent := make(chan struct{})
	go func() {
		n.sending.Wait()
		close(sent)
	}()
	select {
	case <-sent:
	case <-time.After(closeTime):
	}
}

func headline(v *reconcile.Verdict) (text string, alarm bool) {
	if v.Label == reconcile.Gap {
		return fmt.Sprintf("GAP %s: %.300s", v.Reason, cmp.Or(v.Summary, v.Did)), true
	}
	for _, f := range v.Findings {
		if f.Fails || f.Severity == "high" {
			return fmt.Sprintf("Risk %s: %.300s", f.Rule, f.Message), true
		}
	}
	return "", false
}

var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func newNotice(v *reconcile.Verdict, headline, cause string) Notice {
	host, _ := os.Hostname()
	agent := cmp.Or(v.Agent, "no agent")
	text := fmt.Sprintf("%s (%s on %s). See: tracekit report --explain %s", headline, agent, host, v.ID)
	return Notice{
		Text: markup.Replace(report.Text(text)), Cause: cause, ID: v.ID, Label: v.Label, Reason: v.Reason, Time: v.Time,
		Host: host, UID: v.UID, Agent: v.Agent, Session: v.Session, Said: v.Said, Did: v.Did, Findings: v.Findings,
	}
}
