// Package guard wraps any agent, in any language model's format, in a policy and
// a signed ledger.
//
// Give a [Guard] each message before you run its tool calls, and each result
// before the model reads it. It answers with findings, and what you do about
// them is yours to decide. [Guard.Seal] ends the ledger, and [Verify] checks it.
//
// A Guard hears only what it is told, so it labels each call UNEVALUABLE. To
// learn what really happened, run the agent under "tracekit run".
package guard

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"tracekit/agent/messages"
	"tracekit/guard/judge"
	"tracekit/guard/policy"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/signer/ledger"
	"tracekit/transcript"
	"tracekit/transcript/jsonl"
)

// A Finding is a rule that was broken.
type Finding = reconcile.Finding

// Options describe a guard. The zero value applies the default policy and
// stores nothing.
type Options struct {
	// Policy is a policy file, and Ledger the folder of a ledger to create or extend.
	Policy, Ledger string
	// Agent and Session name the conversation in the ledger.
	Agent, Session string
	// Tools says which tools run commands or change files, if their names are unusual.
	Tools map[string]transcript.Tool
}

// ErrSealed is the error of a guard that has been sealed.
var ErrSealed = errors.New("the guard is sealed")

// A Guard follows one conversation. It is safe for concurrent use.
type Guard struct {
	mu      sync.Mutex
	agent   string
	records *record.Writer
	judge   *judge.Judge
	log     *transcript.Log
	parser  transcript.Parser
	found   []Finding
	damage  error
	sealed  bool
	totals  reconcile.Totals
}

// Open returns a guard that has seen nothing.
func Open(o Options) (*Guard, error) {
	p, err := policy.Load(o.Policy)
	if err != nil {
		return nil, err
	}
	g := &Guard{agent: cmp.Or(o.Agent, "agent"), records: record.NewWriter(nil)}
	if o.Ledger != "" {
		g.records, err = record.Create(o.Ledger)
		if err != nil {
			return nil, err
		}
	}
	g.judge = judge.New(p, g.records, g.store)
	g.judge.OnFinding = func(f Finding) { g.found = append(g.found, f) }
	now := time.Now()
	g.log = &transcript.Log{Emit: g.entry, Outputs: true, Session: cmp.Or(o.Session, now.UTC().Format(time.RFC3339Nano))}
	g.parser = messages.Agent(g.agent, transcript.Layout{Tools: o.Tools}).New(g.log)
	if err := g.records.Start(record.Start{Mode: "guard", Time: now}); err != nil {
		return nil, errors.Join(err, g.records.Close())
	}
	return g, nil
}

// Observe takes one message in the JSON of OpenAI, DeepSeek or Anthropic, or a
// list of them, and returns the findings of the tool calls and results in it.
func (g *Guard) Observe(message []byte) ([]Finding, error) {
	return g.do(func() error {
		if damage := jsonl.Split(string(message), func(string) bool { return false }, g.parser.Parse); damage != "" {
			return fmt.Errorf("unreadable message: %s", damage)
		}
		return nil
	})
}

// Check takes text that the model is about to read, such as a page or a prompt,
// as the result of a call to the tool named source.
func (g *Guard) Check(source, text string) ([]Finding, error) {
	return g.do(func() error {
		if len(text) > transcript.MaxOutput {
			return fmt.Errorf("the text is longer than %d bytes: check it in parts", transcript.MaxOutput)
		}
		id := fmt.Sprintf("text-%d", g.log.Line)
		g.log.Claim(transcript.Call{ID: id, Tool: source, Kind: transcript.Passive})
		g.log.Finish(id, transcript.Result{Outcome: transcript.Succeeded, Output: text})
		return nil
	})
}

// Seal returns the findings of obligations that are still open, makes every
// record durable under a signature, and closes the ledger.
func (g *Guard) Seal() ([]Finding, error) {
	return g.do(func() error {
		g.sealed = true
		g.judge.Close()
		return cmp.Or(g.records.Stop(record.Stop{Time: time.Now(), Totals: g.totals}), g.records.Close())
	})
}

func (g *Guard) do(work func() error) ([]Finding, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.sealed {
		return nil, ErrSealed
	}
	g.found, g.damage = nil, nil
	g.log.Line++
	g.log.Time = time.Now()
	g.judge.Tick(g.log.Time)
	err := work()
	if !g.sealed {
		g.judge.Tick(time.Now())
	}
	return g.found, cmp.Or(err, g.damage, g.records.Err())
}

func (g *Guard) entry(e *transcript.Entry) {
	if e.Type == transcript.Damaged { // such as the result of a call that was not observed
		g.damage = fmt.Errorf("unreadable message: %s", e.Cause)
	}
	if e.Type != transcript.Called {
		return
	}
	c := e.Call
	c.Agent = g.agent
	_ = g.records.Call(c) // the writer keeps its error
	g.judge.Entry(e)
	if c.Outcome != transcript.Open {
		return
	}
	id := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", c.Agent, c.Session, c.ID))
	v := reconcile.Verdict{
		ID: fmt.Sprintf("%x", id[:6]), Label: reconcile.Unevaluable, Reason: reconcile.NotWatching,
		Time: cmp.Or(c.Time, time.Now()), Agent: c.Agent, Session: c.Session, Call: c.ID, Tool: c.Tool,
		Summary: g.records.Mask.Call(c).Summary(), Rule: "no sensor was watching",
	}
	judged := v
	judged.Findings = g.judge.Findings(&v)
	g.totals.Unevaluable++
	g.store(&judged)
}

func (g *Guard) store(v *reconcile.Verdict) { _, _ = g.records.Verdict(v) }

// Verify checks the ledger in dir against the public key in a file: its
// signatures, its receipts, and a replay of its monitors. A ledger that fails
// gives a [*ledger.Fault], which names the first wrong record.
func Verify(dir, keyFile string) error {
	key, err := ledger.ReadPublicKey(keyFile)
	if err != nil {
		return err
	}
	result, err := ledger.Verify(dir, key, ledger.VerifyOptions{Checks: []ledger.Check{judge.NewReplay()}})
	if err == nil && result.Fault != nil {
		return result.Fault
	}
	return err
}
