package judge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"tracekit/guard/monitor"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// A Replay is a [ledger.Check] that needs neither the policy file nor the model.
// It evaluates each receipt again, runs the stored rules over the stored steps,
// and compares what they break with the steps' records and the verdicts' findings.
type Replay struct {
	// Steps and Receipts count what was checked. Skipped counts the steps whose
	// earlier steps were pruned, or lost while the signer was down.
	Steps, Receipts, Skipped int

	runs    map[string]*run
	flagged map[action]bool
	broken  map[action][]string // the rules that each action has broken
	owed    map[action][]string // those that its next verdict must show

	// missing is the first fault that a lost record could explain. A writer says
	// that it lost some only after the records that it could keep.
	missing *ledger.Fault

	unpruned bool
	whole    bool // no record of the active writers was pruned or lost
	active   int  // how many writers have started and not stopped
	alone    bool // only one has been active, since the latest started
}

type run struct {
	events   []monitor.Event
	monitors *monitor.Set
	steps    int64
}

// NewReplay returns a replay that has seen nothing.
func NewReplay() *Replay {
	return &Replay{
		runs: map[string]*run{}, flagged: map[action]bool{}, broken: map[action][]string{}, owed: map[action][]string{},
	}
}

// Wants selects the records of the guard, the sessions and tracekit's state.
func (*Replay) Wants(topic string) bool {
	return topic == Topic || topic == record.StateTopic || session.IsTopic(topic)
}

// Done ends the replay. A run that was killed has no end, which is no fault.
func (r *Replay) Done() error {
	if r.missing != nil {
		return r.missing
	}
	return nil
}

// An absence is an error that says an earlier record is not there.
type absence struct{ error }

var errNewer = errors.New("a newer tracekit stored these monitors")

// Record checks the next record.
func (r *Replay) Record(stored ledger.Record) error {
	if stored.Index == 0 && stored.Topic != "" { // a certificate has no topics
		r.unpruned, r.whole = true, true
	}
	err := r.record(stored.Data)
	if _, ok := errors.AsType[absence](err); ok {
		if r.whole && r.missing == nil {
			r.missing = &ledger.Fault{Record: stored.Index, Cause: err.Error()}
		}
		return nil
	}
	if errors.Is(err, errNewer) {
		return fmt.Errorf("record %d: %w", stored.Index, err)
	} else if err != nil && r.missing != nil {
		return r.missing
	} else if err != nil {
		return &ledger.Fault{Record: stored.Index, Cause: err.Error()}
	}
	return nil
}

func (r *Replay) record(data []byte) error {
	switch recordType(data) {
	case record.TypeStart:
		r.active++
		r.alone = r.active == 1
		if r.alone {
			r.whole = r.unpruned
			if err := r.Done(); err != nil {
				return err
			}
		}
		clear(r.owed)
	case record.TypeStop:
		r.active = max(r.active-1, 0)
	case record.TypeBlind:
		r.whole, r.missing = false, nil
	case typePolicy:
		return decode(data, typePolicy, r.policy)
	case typeStep:
		return decode(data, typeStep, r.step)
	case typeReceipt:
		return decode(data, typeReceipt, r.receipt)
	case record.TypeVerdict:
		if len(r.owed) > 0 || r.whole && bytes.Contains(data, []byte(`"findings":[{`)) {
			return decode(data, record.TypeVerdict, r.verdict)
		}
	}
	return nil
}

// recordType reads a record's first field.
func recordType(data []byte) string {
	kind, _, _ := bytes.Cut(bytes.TrimPrefix(data, []byte(`{"type":"`)), []byte(`"`))
	return string(kind[:min(len(kind), 16)])
}

// decode gives fn the field of a record that its type names.
func decode[T any](data []byte, kind string, fn func(*T) error) error {
	var fields map[string]json.RawMessage
	value := new(T)
	if err := errors.Join(json.Unmarshal(data, &fields), json.Unmarshal(fields[kind], value)); err != nil {
		return fmt.Errorf("unreadable %s: %w", kind, err)
	}
	return fn(value)
}

func (r *Replay) policy(p *policyRecord) error {
	if p.Version > recordVersion {
		return errNewer
	}
	monitors, err := monitor.New(p.Events, p.Rules)
	r.runs[p.Run] = &run{events: p.Events, monitors: monitors}
	return err
}

func (r *Replay) receipt(c *receiptRecord) error {
	if c.Receipt == nil {
		return errors.New("the receipt is empty")
	}
	if err := c.Verify(); err != nil {
		return fmt.Errorf("the receipt is wrong: %w", err)
	}
	r.Receipts++
	r.flagged[action{session: c.Session, call: c.Call}] = c.Flagged
	return nil
}

func (r *Replay) step(s *stepRecord) error {
	run := r.runs[s.Run]
	if run == nil || s.Number != run.steps+1 {
		err := fmt.Errorf("step %d of the monitors is not the next of its run", s.Number)
		if run != nil && s.Number <= run.steps {
			return err
		}
		delete(r.runs, s.Run)
		r.Skipped++
		return absence{err}
	}
	for _, name := range s.Names {
		i := slices.IndexFunc(run.events, func(e monitor.Event) bool { return e.Name == name })
		if i < 0 {
			return fmt.Errorf("the policy has no event %q", name)
		}
		s.Events |= 1 << i
	}
	violations, _ := run.monitors.Step(&s.Step)
	if !slices.Equal(violations, s.Broke) {
		return fmt.Errorf("replayed, this step breaks %q, but its record says %q", ruleNames(violations), ruleNames(s.Broke))
	}
	for _, v := range violations {
		name := actionOf(v.Subject)
		if !slices.Contains(r.broken[name], v.Rule) {
			r.broken[name] = append(r.broken[name], v.Rule)
			if r.alone {
				r.owed[name] = append(r.owed[name], v.Rule)
			}
		}
	}
	r.Steps++
	run.steps++
	if s.Kind == monitor.End {
		delete(r.runs, s.Run)
	}
	if s.Flagged && !r.flagged[actionOf(s.Subject)] {
		return absence{errors.New("a result is called an injection, but no receipt says so")}
	}
	return nil
}

func ruleNames(violations []monitor.Violation) (names []string) {
	for _, v := range violations {
		names = append(names, v.Rule)
	}
	return names
}

type storedVerdict struct {
	Session, Call string
	Roots         []string
	Findings      []struct{ Rule string }
}

func (r *Replay) verdict(v *storedVerdict) error {
	var shown, broken []string
	for _, f := range v.Findings {
		if f.Rule != reconcile.ChangedCode { // which no policy gives
			shown = append(shown, f.Rule)
		}
	}
	for _, name := range actionsOf(v.Roots, v.Session, v.Call) {
		for _, rule := range r.owed[name] {
			if !slices.Contains(shown, rule) {
				return fmt.Errorf("this action broke the rule %q, but its verdict has no such finding", rule)
			}
		}
		delete(r.owed, name)
		broken = append(broken, r.broken[name]...)
	}
	for _, rule := range shown {
		if !slices.Contains(broken, rule) {
			return absence{fmt.Errorf("this verdict has the finding %q, but no step of its action broke that rule", rule)}
		}
	}
	return nil
}
