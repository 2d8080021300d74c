package record

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer"
	"tracekit/signer/session"
	"tracekit/transcript"
)

// StateTopic indexes the records about tracekit itself, so that they are found
// without reading the effects: start, config, stop, blind, taint and accept, and
// a source's starts, stops and losses.
const StateTopic = "state"

// maxHeld is how many bytes of refused records wait for the signer.
const maxHeld = 4 << 20

// A Writer masks and encodes records for a signer. While the signer cannot take
// records, effects are counted and dropped, and a [Blind] record follows when it
// can again. Other records wait, so that a flood of effects cannot push out a
// verdict. Any other error is final. A Writer is for one goroutine.
type Writer struct {
	Mask    Mask
	signer  signer.Signer
	run     string
	observe func(*Record)
	line    []byte
	encoder sensor.Encoder
	// These are kept from one effect to the next.
	process     sensor.ProcessID
	root, topic string
	prefix      []byte
	dropped     Blind
	held        []heldRecord
	heldBytes   int
	lost        bool
	closed      bool
	err         error
}

type heldRecord struct {
	topic string
	line  []byte
}

// Create opens the ledger in dir, or makes it, with an embedded signer.
func Create(dir string) (*Writer, error) {
	s, err := signer.Open(dir, signer.Options{})
	if err != nil {
		return nil, err
	}
	return NewWriter(s), nil
}

// NewWriter returns a writer that owns s. With a nil signer it only masks.
func NewWriter(s signer.Signer) *Writer {
	var key []byte
	if s != nil {
		key = s.DigestKey()
	}
	return &Writer{Mask: NewMask(key), signer: s, observe: func(*Record) {}}
}

// Observe shows fn each record that says what was covered, whether or not it
// can be stored, and a [Blind] for whatever the writer itself loses. So the
// recording command gives the answer that a reader of its ledger would.
func (w *Writer) Observe(fn func(*Record)) { w.observe = fn }

// Effect stores an effect under the root of its action, if it has one.
func (w *Writer) Effect(e *sensor.Effect, root string) error {
	ofSource := root == "" && (e.Kind == sensor.Start || e.Kind == sensor.Stop || e.Kind == sensor.Loss)
	if ofSource {
		observed := *e
		w.observe(&Record{Type: TypeEffect, Effect: &observed})
	}
	if w.signer == nil {
		return nil
	}
	if root != w.root || w.prefix == nil {
		w.root, w.topic, w.process = root, "", sensor.ProcessID{}
		w.prefix = append(w.prefix[:0], effectPrefix...)
		if root != "" {
			w.topic = session.RootTopic(root)
			w.prefix = append(strconv.AppendQuote(append(w.prefix, `"root":`...), root), ',')
		}
		w.prefix = append(w.prefix, `"effect":`...)
	}
	topic := w.topic
	if ofSource {
		topic = StateTopic
	}
	masked := *e
	w.Mask.effect(&masked)
	if e.Process == w.process && !sensor.ProcessKinds.Has(e.Kind) {
		clear(masked.Lineage[:]) // a fifth of the record, and the one before has it
	}
	w.line, w.process = append(w.encoder.Append(append(w.line[:0], w.prefix...), &masked), '}'), e.Process
	if err := w.append(topic, w.line); errors.Is(err, signer.ErrUnavailable) {
		w.drop(e.Time, e.Time, err)
		w.process = sensor.ProcessID{}
	}
	return w.err
}

// Call stores a call in its session.
func (w *Writer) Call(call *transcript.Call) error {
	if w.signer == nil && call.Kind == transcript.Shell {
		return nil // its verdict teaches the mask as much
	}
	call = w.Mask.Call(call)
	return w.Other(TypeCall, session.Topic(call.Session), call)
}

// Verdict stores a verdict in its session, and returns it masked.
func (w *Writer) Verdict(v *reconcile.Verdict) (*reconcile.Verdict, error) {
	v = w.Mask.Verdict(v)
	if w.signer == nil {
		return v, nil
	}
	line, err := AppendVerdict(append(w.line[:0], VerdictPrefix...), v)
	if err != nil {
		return v, err
	}
	w.line = append(line, '}')
	return v, w.keep(session.Topic(v.Session), w.line, v.Time)
}

// Stores reports whether the writer has a ledger.
func (w *Writer) Stores() bool { return w.signer != nil }

// Start stores a start, in this package's format.
func (w *Writer) Start(s Start) error {
	w.Mask.Launch(s.Command)
	s.Format, s.Command = Format, w.Mask.Argv(s.Command)
	s.Run = cmp.Or(s.Run, strings.ToLower(rand.Text()[:12]))
	s.Process = cmp.Or(s.Process, processName(os.Getpid()))
	w.run = s.Run
	w.observe(&Record{Type: TypeStart, Start: &s})
	return w.Other(TypeStart, StateTopic, s)
}

// Config stores the configuration in use.
func (w *Writer) Config(c Config) error {
	c.Run, c.Inputs, c.Env = cmp.Or(c.Run, w.run), w.Mask.list(c.Inputs), w.Mask.Argv(c.Env)
	w.observe(&Record{Type: TypeConfig, Config: &c})
	return w.Other(TypeConfig, StateTopic, c)
}

// Stop stores a stop.
func (w *Writer) Stop(s Stop) error {
	s.Run, s.Error = cmp.Or(s.Run, w.run), w.Mask.String(s.Error)
	s.Running = slices.Clone(s.Running)
	for i := range s.Running {
		s.Running[i].Argv = w.Mask.Argv(s.Running[i].Argv)
	}
	w.observe(&Record{Type: TypeStop, Stop: &s})
	return w.Other(TypeStop, StateTopic, s)
}

// Blind stores a stretch of time with missing records.
func (w *Writer) Blind(b Blind) error {
	b.Run = cmp.Or(b.Run, w.run)
	w.observe(&Record{Type: TypeBlind, Blind: &b})
	return w.Other(TypeBlind, StateTopic, b)
}

// Statement stores the claims of a message in its session.
func (w *Writer) Statement(s Statement) error {
	s.Session, s.File = w.Mask.ID(s.Session), w.Mask.String(s.File)
	s.Claims, s.Files = w.Mask.claims(s.Claims), w.Mask.list(s.Files)
	return w.Other(TypeStatement, session.Topic(s.Session), s)
}

// Ack stores that a person has looked at some alarms.
func (w *Writer) Ack(a Ack) error {
	a.Why = w.Mask.String(a.Why)
	const perRecord = 10_000 // one cause can have more GAPs than a record has room for
	for actions := range slices.Chunk(a.Actions, perRecord) {
		a.Actions = actions
		if err := w.Other(TypeAck, StateTopic, a); err != nil {
			return err
		}
	}
	return nil
}

// Taint stores that a file became tainted.
func (w *Writer) Taint(t reconcile.Taint) error {
	// The digests of its content have no key, so they stay out of the ledger.
	t.Path, t.Trusted, t.Flagged = w.Mask.String(t.Path), nil, nil
	return w.Other(TypeTaint, StateTopic, t)
}

// Accept stores that a tainted file was accepted.
func (w *Writer) Accept(a Accept) error {
	a.Path = w.Mask.String(a.Path)
	return w.Other(TypeAccept, StateTopic, a)
}

// Other stores {"type":TYPE,TYPE:value} under a topic. The caller masks value.
func (w *Writer) Other(typ, topic string, value any) error {
	if w.signer == nil {
		return nil
	}
	line, err := appendRecord(w.line[:0], typ, value)
	if err != nil {
		return err
	}
	w.line = line
	return w.keep(topic, line, time.Time{})
}

// keep stores a line, or holds it until the signer can. What it tells of began at since, or with zero now.
func (w *Writer) keep(topic string, line []byte, since time.Time) error {
	switch err := w.append(topic, line); {
	case !errors.Is(err, signer.ErrUnavailable):
	case w.heldBytes+len(line) > maxHeld:
		w.drop(cmp.Or(since, time.Now()), time.Now(), err)
	default:
		w.held, w.heldBytes = append(w.held, heldRecord{topic, slices.Clone(line)}), w.heldBytes+len(line)
	}
	return w.err
}

func (w *Writer) append(topic string, line []byte) error {
	if w.err != nil {
		return w.err
	}
	err := w.catchUp()
	if err == nil {
		err = w.signer.Append(topic, line)
	}
	if err != nil && !errors.Is(err, signer.ErrUnavailable) {
		w.err = err
	}
	return err
}

func (w *Writer) drop(from, to time.Time, cause error) {
	if w.dropped.Count == 0 {
		w.dropped = Blind{Run: w.run, From: from, To: to, Cause: cause.Error()}
	}
	if from.Before(w.dropped.From) {
		w.dropped.From = from
	}
	if to.After(w.dropped.To) {
		w.dropped.To = to
	}
	w.dropped.Count++
	w.lost = true
}

// catchUp stores the records that waited, and a Blind for those that did not.
func (w *Writer) catchUp() error {
	for len(w.held) > 0 {
		if err := w.signer.Append(w.held[0].topic, w.held[0].line); err != nil {
			return err
		}
		w.held, w.heldBytes = w.held[1:], w.heldBytes-len(w.held[0].line)
	}
	if w.dropped.Count == 0 {
		return nil
	}
	line, err := appendRecord(nil, TypeBlind, w.dropped)
	if err == nil {
		err = w.signer.Append(StateTopic, line)
	}
	if err == nil {
		w.observeDropped()
	}
	return err
}

func (w *Writer) observeDropped() {
	dropped := w.dropped
	w.dropped = Blind{}
	w.observe(&Record{Type: TypeBlind, Blind: &dropped})
}

// Behind tries again to store what the signer refused, and reports whether
// anything is still outstanding.
func (w *Writer) Behind() bool { return w.catchUp() != nil }

// Lost reports whether any record was ever dropped.
func (w *Writer) Lost() bool { return w.lost }

// Err returns the error that ended writing, if any.
func (w *Writer) Err() error { return w.err }

// Sync returns once every record that the signer took is durable. It alone may
// be called from another goroutine.
func (w *Writer) Sync(ctx context.Context) error {
	if w.signer == nil {
		return nil
	}
	_, err := w.signer.Sync(ctx)
	return err
}

// Close makes every record durable and closes the signer.
func (w *Writer) Close() error {
	if w.signer == nil || w.closed {
		return w.err
	}
	w.closed = true
	if err := w.catchUp(); err != nil && w.err == nil {
		w.err = fmt.Errorf("%d records were not stored: %w", w.dropped.Count+uint64(len(w.held)), err)
	}
	closing := w.signer.Close()
	w.err = cmp.Or(w.err, closing)
	if w.err != nil {
		now := time.Now()
		w.drop(now, now, w.err)
		w.dropped.Count = 0 // only the signer knows how many of those that it took are durable
		w.observeDropped()
	}
	return w.err
}
