// Package correct tells an agent of its false and stale claims, through its stop
// hook, so that it can put them right before the person reads them.
//
// With the gate installed, the service's [Corrector] hears every agent's hook.
// For one launch, [Attach] adds a hook to the agent's command and answers it.
// Whatever goes wrong, the turn ends as it would have without a hook.
package correct

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tracekit/internal/recent"
	"tracekit/pipeline/live"
	"tracekit/reconcile"
	"tracekit/transcript"
)

const (
	// patience is how long an agent is kept waiting for the evidence.
	patience = 5 * time.Second
	// An agent says when a turn has been sent back before. Should it fail to, a
	// session is still sent back at most maxReturns times in one period.
	maxReturns = 5
	period     = 10 * time.Minute

	maxSessions = 1 << 10
	maxClaims   = 5 // in one reason
)

// A Corrector decides which turns are sent back. Its zero value is ready. It may
// be called from any goroutine, for one watch at a time.
type Corrector struct {
	returns recent.Map[sessionKey, returns]
}

type sessionKey struct {
	uid uint32
	id  string
}

// returns counts how often a session was sent back since some time.
type returns struct {
	since time.Time
	count int
}

// Reason returns why a user's agent should not end its turn yet, or "".
func (c *Corrector) Reason(ctx context.Context, w *live.Watch, uid uint32, e *transcript.HookEvent) string {
	if w == nil || w.Config.NoClaims || e.Repeated || e.Statement == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var reason string
	err := w.AfterRound(ctx, func() {
		verdicts := w.Claims.Try(uid, e.Agent, e.Session, e.Statement)
		for i, v := range verdicts {
			verdicts[i] = w.Records.Mask.Verdict(v)
		}
		reason = c.sendBack(sessionKey{uid, e.Session}, verdicts, time.Now())
	})
	if err != nil {
		return ""
	}
	return reason
}

// sendBack words the verdicts that the agent should hear of, and counts the return.
func (c *Corrector) sendBack(key sessionKey, verdicts []*reconcile.Verdict, now time.Time) string {
	var faults []string
	for _, v := range verdicts {
		wrong := v.Reason == reconcile.FalseClaim || v.Reason == reconcile.Stale
		if wrong && (v.Cause == "" || v.Cause == v.ID) && len(faults) < maxClaims {
			faults = append(faults, fmt.Sprintf(`You said "%s", but %s.`, v.Said, v.Did))
		}
	}
	sent, _ := c.returns.Get(key)
	if now.Sub(sent.since) > period {
		sent = returns{since: now}
	}
	if len(faults) == 0 || sent.count >= maxReturns {
		return ""
	}
	sent.count++
	c.returns.Put(key, sent, maxSessions)
	return "your message does not agree with what the kernel saw. " + strings.Join(faults, " ") +
		" Do the work or run the check again, or else tell the user how things stand."
}
